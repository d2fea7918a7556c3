//! Where the panels along the bottom of the window are until they are moved. None covers another.

use egui::{Context, Vec2, vec2};

use crate::frames::{Panel, room_in};

const GAP: f32 = 6.0;
/// Of nine shortcuts, and of the attack bar or the spell bar over them.
const BAR_WIDTH: f32 = 344.0;
const SHORTCUTS_HEIGHT: f32 = 48.0;
const COMBAT_HEIGHT: f32 = 82.0;
const TOOLBAR_HEIGHT: f32 = 56.0;
/// The least that leaves three in a row, and the most.
const CHAT_WIDTHS: [f32; 2] = [280.0, 440.0];
const TOOLBAR_WIDTHS: [f32; 2] = [300.0, 330.0];

pub(crate) struct Footer {
    pub(crate) chat: Panel,
    pub(crate) shortcuts: Panel,
    pub(crate) combat: Panel,
    pub(crate) toolbar: Panel,
}

impl Footer {
    /// Chat, shortcuts and toolbar side by side, or in a narrow window the shortcuts over the toolbar.
    pub(crate) fn of(context: &Context) -> Self {
        let room = room_in(context).size();
        let toolbar = (0.3 * room.x).clamp(TOOLBAR_WIDTHS[0], TOOLBAR_WIDTHS[1]).min(room.x / 2.0);
        let spare = room.x - toolbar - BAR_WIDTH - 2.0 * GAP;
        let (chat, bar, left, lifted) = if spare >= CHAT_WIDTHS[0] {
            let chat = spare.min(CHAT_WIDTHS[1]);
            (chat, BAR_WIDTH, ((room.x - BAR_WIDTH) / 2.0).clamp(chat + GAP, spare + GAP), 0.0)
        } else {
            let bar = BAR_WIDTH.min(room.x / 2.0);
            ((room.x - bar - GAP).min(CHAT_WIDTHS[1]), bar, room.x - bar, TOOLBAR_HEIGHT + GAP)
        };
        let over = |bottom: f32, height: f32| {
            let free = (room - vec2(bar, height)).max(Vec2::splat(1.0));
            [left / free.x, 1.0 - bottom / free.y, bar, height]
        };
        Self {
            chat: Panel::new("chat", [0.0, 1.0, chat, 200.0], [140.0, 80.0]).within([1.0, 0.35]),
            shortcuts: Panel::new("shortcuts", over(lifted, SHORTCUTS_HEIGHT), [56.0, SHORTCUTS_HEIGHT]),
            combat: Panel::new("combat", over(lifted + SHORTCUTS_HEIGHT + GAP, COMBAT_HEIGHT), [290.0, COMBAT_HEIGHT]),
            toolbar: Panel::new("toolbar", [1.0, 1.0, toolbar, TOOLBAR_HEIGHT], [200.0, 36.0]),
        }
    }
}
