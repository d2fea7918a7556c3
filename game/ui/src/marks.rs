//! What is drawn at places in the world: the selection's mark, names and the crosshair.

use egui::{Align2, Color32, Context, FontId, LayerId, Pos2, Stroke, vec2};
use storm_state::{Ring, State};

use crate::View;
use crate::radar::colour_of;

const GOLD: Color32 = Color32::from_rgb(255, 200, 40);
/// In points.
const RADII: [f32; 2] = [9.0, 220.0];

fn in_points(context: &Context, [x, y]: [f32; 2]) -> Pos2 {
    (context.viewport_rect().size() * vec2(x, y)).to_pos2()
}

/// With a shadow, so that it can be read on anything.
fn write(context: &Context, at: Pos2, anchor: Align2, words: &str, colour: Color32) {
    let painter = context.layer_painter(LayerId::background());
    for (shift, colour) in [(1.0, Color32::BLACK), (0.0, colour)] {
        painter.text(at + vec2(shift, shift), anchor, words, FontId::proportional(14.0), colour);
    }
}

/// Four corner brackets round what is selected, and its name.
pub(crate) fn selection(context: &Context, ring: Ring, state: &State) {
    let centre = in_points(context, ring.centre);
    let radius = (ring.radius * context.viewport_rect().height()).clamp(RADII[0], RADII[1]);
    let (painter, arm) = (context.layer_painter(LayerId::background()), (radius * 0.6).min(14.0));
    for sign in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)] {
        let corner = centre + sign * radius;
        painter.line(
            vec![corner - vec2(sign.x * arm, 0.0), corner, corner - vec2(0.0, sign.y * arm)],
            Stroke::new(2.5, GOLD),
        );
    }
    if let Some(selected) = state.selection.and_then(|guid| state.objects.get(guid)) {
        write(context, centre + vec2(0.0, radius + 2.0), Align2::CENTER_TOP, &selected.weenie.name, GOLD);
    }
}

/// Over the heads of those who are near and in sight.
pub(crate) fn names(context: &Context, View { state, outlook, .. }: View<'_>) {
    for mark in &outlook.marks {
        if let Some((head, object)) = mark.head.zip(state.objects.get(mark.guid)) {
            write(
                context,
                in_points(context, head),
                Align2::CENTER_BOTTOM,
                &object.weenie.name,
                colour_of(&object.weenie),
            );
        }
    }
}

pub(crate) fn crosshair(context: &Context, aim: [f32; 2]) {
    let (painter, centre) = (context.layer_painter(LayerId::background()), in_points(context, aim));
    for stroke in [Stroke::new(3.5, Color32::from_black_alpha(160)), Stroke::new(1.5, Color32::WHITE)] {
        for way in [vec2(1.0, 0.0), vec2(-1.0, 0.0), vec2(0.0, 1.0), vec2(0.0, -1.0)] {
            painter.line_segment([centre + way * 3.0, centre + way * 9.0], stroke);
        }
    }
}
