//! The map: the land from above, or underground a plan of the rooms seen so far. North is at the top.

mod plan;

use egui::{Align2, Color32, Rect, Sense, Ui, UiBuilder, pos2, vec2};
use storm_geometry::{BLOCK_SIDE, Landblock, Place, Position};
use storm_state::{Picture, TILE_BLOCKS, Wish};

use self::plan::Plan;
use crate::art::Art;
use crate::brush::drawn;
use crate::frames::Panel;
use crate::live::{Live, Projection, metres_of};
use crate::theme::{BODY, BRONZE, PARCHMENT};
use crate::widgets::{fitted, named};
use crate::{Action, View};

pub(crate) const PANEL: Panel = Panel::new("map", [0.5, 0.35, 440.0, 420.0], [240.0, 180.0]);
const TILE_METRES: f32 = TILE_BLOCKS as f32 * BLOCK_SIDE;
const TILES_ACROSS: usize = 256 / TILE_BLOCKS;
const WORLD_METRES: f32 = 256.0 * BLOCK_SIDE;
/// In points for each metre: the least, the usual and the most; for the land, and for a plan.
const ZOOMS: [[f32; 3]; 2] = [[0.004, 0.12, 1.0], [0.5, 3.0, 12.0]];
const SEA: Color32 = Color32::from_rgb(26, 52, 84);

#[derive(Default)]
pub(crate) struct Map {
    pub(crate) is_open: bool,
    centre: [f32; 2],
    /// Set once it has been dragged. Until then it keeps the player near its middle.
    is_loose: bool,
    /// For the land and for a plan, as logarithms of a factor on the usual.
    zooms: [f32; 2],
    /// The landblock of the plan that it last showed.
    planned: Option<Landblock>,
    plan: Plan,
}

fn position_at([east, north]: [f32; 2], like: Position) -> Option<Position> {
    let mut point = like.point;
    (point.x, point.y) = (east, north);
    Position::outdoors(Landblock::default(), point)
}

fn land(ui: &Ui, projection: Projection, art: &mut Art) {
    let [least, most] = [projection.rect.left_bottom(), projection.rect.right_top()].map(|it| projection.metres(it));
    let tiles =
        |axis: usize| (least[axis] / TILE_METRES) as usize..((most[axis] / TILE_METRES) as usize + 1).min(TILES_ACROSS);
    for (x, y) in tiles(0).flat_map(|x| tiles(1).map(move |y| (x, y))) {
        let tile = [x as u8, y as u8];
        let [from, to] =
            [[x, y], [x + 1, y + 1]].map(|corner| projection.point(corner.map(|it| it as f32 * TILE_METRES)));
        // A texel's middle is a vertex of the land, and neighbours share those of their edges.
        let texels = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)).shrink(0.5 / Picture::Land(tile).side() as f32);
        art.land(tile).inspect(|&it| _ = ui.painter().image(it, Rect::from_two_pos(from, to), texels, Color32::WHITE));
    }
}

impl Map {
    pub(crate) fn show(&mut self, ui: &mut Ui, view: View<'_>, art: &mut Art, actions: &mut Vec<Action>) {
        let Some(here) = view.outlook.place.map(|place| place.position()) else { return };
        let planned = view.outlook.is_underground.then(|| here.cell.landblock());
        self.is_loose &= std::mem::replace(&mut self.planned, planned) == planned;
        let (rect, foot) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - 26.0);
        let response = ui.interact(rect, ui.id().with("sheet"), Sense::CLICK | Sense::DRAG);
        let rooms = view.outlook.plans.of(here.cell.landblock());
        named(
            &response,
            || if planned.is_some() { format!("Plan of {} rooms", rooms.len()) } else { "The land".into() },
        );

        let mut buttons = ui.new_child(
            UiBuilder::new()
                .max_rect(foot.with_min_y(foot.top() + 4.0))
                .layout(egui::Layout::left_to_right(egui::Align::Center)),
        );
        let mut zoom = if response.hovered() { ui.input(|input| input.smooth_scroll_delta.y) / 150.0 } else { 0.0 };
        for (sign, step, tip) in [("−", -0.7, "Zoom out"), ("+", 0.7, "Zoom in")] {
            zoom += if buttons.button(sign).on_hover_text(tip).clicked() { step } else { 0.0 };
        }
        self.is_loose &= !buttons.add_enabled(self.is_loose, egui::Button::new("Find me")).clicked();
        let projection = self.steer(rect, zoom, response.drag_delta(), metres_of(here));

        let mut sheet = ui.new_child(UiBuilder::new().max_rect(rect));
        sheet.shrink_clip_rect(rect.shrink(1.0));
        ui.painter().add(drawn(ui, |brush| {
            brush.well(rect, BRONZE);
            brush.fill(rect.shrink(1.0), if planned.is_some() { Color32::TRANSPARENT } else { SEA });
        }));
        match planned {
            Some(_) => _ = sheet.painter().add(self.plan.mesh(projection, here, rooms, ui.pixels_per_point())),
            None => land(&sheet, projection, art),
        }
        Live::Map(projection).reserve(sheet.painter());

        let pointed = response.hover_pos().and_then(|pointer| position_at(projection.metres(pointer), here));
        let coordinates = pointed.unwrap_or(here).map_coordinates().filter(|_| planned.is_none());
        let caption = coordinates
            .clone()
            .unwrap_or_else(|| format!("{:.0} m across", rect.width() / projection.points_per_metre));
        let rest = foot.with_min_x(buttons.min_rect().right() + 6.0).translate(vec2(-6.0, 2.0));
        fitted(ui, rest, Align2::RIGHT_CENTER, caption, BODY, PARCHMENT);
        if response.double_clicked() && pointed.is_some() && view.state.source.lets_roam() {
            actions
                .extend(coordinates.and_then(|typed| typed.parse::<Place>().ok()).map(|it| Wish::Teleport(it).into()));
        }
    }

    fn steer(&mut self, rect: Rect, zoom: f32, dragged: egui::Vec2, player: [f32; 2]) -> Projection {
        let kind = usize::from(self.planned.is_some());
        let [least, usual, most] = ZOOMS[kind];
        self.zooms[kind] = (self.zooms[kind] + zoom).clamp((least / usual).ln(), (most / usual).ln());
        let mut projection = Projection { rect, centre: self.centre, points_per_metre: usual * self.zooms[kind].exp() };
        self.is_loose |= dragged != egui::Vec2::ZERO;
        if self.is_loose {
            projection.centre = projection.metres(rect.center() - dragged).map(|it| it.clamp(0.0, WORLD_METRES));
        } else if zoom != 0.0 || !rect.scale_from_center(0.4).contains(projection.point(player)) {
            projection.centre = player;
        }
        self.centre = projection.centre;
        projection
    }
}
