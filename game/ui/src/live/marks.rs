//! What is drawn at places in the world: names, the marks round what is selected and pointed at, and the crosshair.

use egui::{Align2, Color32, Pos2, Rect, Vec2, vec2};
use storm_settings::KeyAction;
use storm_state::Ring;

use super::blips::colour_of;
use super::glyphs::{LINE_HEIGHT, LONGEST, Pen};
use crate::theme::{GOLD, PARCHMENT, SHADE};
use crate::things::{attack_verb, verb_for};
use crate::{Status, View};

/// The nearest get them.
const MOST_TAGS: usize = 24;
pub(super) const MOST_QUADS: usize = (MOST_TAGS + 1) * (LONGEST + 1) + 96;
/// A name that would have to rise by more lines than this to be clear of the others is left out.
const MOST_RISES: usize = 3;
/// In points.
const RADII: [f32; 2] = [9.0, 220.0];

/// The names so far.
struct Tags {
    taken: [Rect; MOST_TAGS],
    count: usize,
    radar: Rect,
}

impl Tags {
    fn put(&mut self, pen: &mut Pen<'_>, foot: Pos2, name: &str, colour: Color32) {
        let mut rect = Align2::CENTER_BOTTOM.anchor_size(foot, pen.size_of(name));
        for _ in 0..=MOST_RISES {
            if rect.intersects(self.radar) {
                // It steps aside, unless it would then be over someone else.
                let sides = [self.radar.left() - rect.right() - 1.0, self.radar.right() - rect.left() + 1.0];
                let Some(step) = sides.into_iter().find(|step| step.abs() < rect.width() / 2.0) else { return };
                rect = rect.translate(vec2(step, 0.0));
            }
            let Some(other) = self.taken[..self.count].iter().find(|other| other.intersects(rect)) else {
                self.taken[self.count] = rect;
                self.count += 1;
                return pen.tag(rect, name, colour);
            };
            rect = rect.translate(vec2(0.0, other.top() - rect.bottom() - 1.0));
        }
    }
}

/// Four corner brackets. Gives what they enclose.
fn brackets(pen: &mut Pen<'_>, screen: Rect, ring: Ring, width: f32, colour: Color32) -> Rect {
    let half = Vec2::from(ring.radii.map(|radius| (radius * screen.height()).clamp(RADII[0], RADII[1])));
    let (centre, arm) = (screen.lerp_inside(ring.centre), (half.min_elem() * 0.6).min(14.0));
    for sign in [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)] {
        let corner = centre + sign * half;
        for (edge, colour) in [(1.0, SHADE), (0.0, colour)] {
            for size in [vec2(arm, width), vec2(width, arm)] {
                pen.brush.fill(Rect::from_two_pos(corner, corner - sign * size).expand(edge), colour);
            }
        }
    }
    Rect::from_center_size(centre, 2.0 * half)
}

pub(super) fn draw(
    pen: &mut Pen<'_>,
    screen: Rect,
    radar: Option<Rect>,
    View { state, outlook, status, .. }: View<'_>,
) {
    let mut tags = Tags { taken: [Rect::NOTHING; MOST_TAGS], count: 0, radar: radar.unwrap_or(Rect::NOTHING) };
    let hovered = outlook.hovered.filter(|ring| Some(ring.guid) != state.selection);
    for (ring, width, colour) in [(outlook.selection, 2.5, GOLD), (hovered, 1.5, PARCHMENT)] {
        let Some((ring, object)) = ring.and_then(|ring| Some((ring, state.objects.get(ring.guid)?))) else { continue };
        let rect = brackets(pen, screen, ring, width, colour);
        tags.put(pen, rect.center_top() - vec2(0.0, 3.0), &object.weenie.name, colour);
        let hint = match state.is_foe(ring.guid) {
            true => status.key(KeyAction::AttackMiddle).zip(Some(attack_verb(state))),
            false => status.key(KeyAction::Use).zip(verb_for(&object.weenie)),
        };
        if let Some((key, verb)) = hint.filter(|_| Some(ring.guid) == state.selection && state.source.is_steered()) {
            pen.write(
                rect.center_bottom() + vec2(0.0, 3.0),
                Align2::CENTER_TOP,
                format_args!("{key}: {verb}"),
                PARCHMENT,
            );
        }
    }
    let has_ring = |guid: u32| [outlook.selection, hovered].iter().flatten().any(|ring| ring.guid == guid);
    for mark in outlook.marks.iter().filter(|_| radar.is_some()) {
        let Some(head) = mark.head.filter(|_| tags.count < MOST_TAGS && !has_ring(mark.guid)) else { continue };
        if let Some(object) = state.objects.get(mark.guid) {
            tags.put(pen, screen.lerp_inside(head), &object.weenie.name, colour_of(mark.guid, &object.weenie, state));
        }
    }
    status.aim.iter().for_each(|&aim| crosshair(pen, screen.lerp_inside(aim)));
    if let Some(power) = outlook.jump_power {
        pen.brush.bar(Rect::from_center_size(screen.lerp_inside([0.5, 0.8]), vec2(180.0, 12.0)), power, GOLD);
    }
}

fn crosshair(pen: &mut Pen<'_>, centre: Pos2) {
    for (width, colour) in [(3.5, SHADE), (1.5, Color32::WHITE)] {
        for way in [Vec2::UP, Vec2::DOWN, Vec2::LEFT, Vec2::RIGHT] {
            pen.brush.line(centre + way * 3.0, centre + way * 9.0, width, colour);
        }
    }
}

/// Not every desktop lets a program move the real one.
pub(super) fn pointer(pen: &mut Pen<'_>, screen: Rect, status: &Status) {
    let Some(tip) = status.gamepad.pointer.map(|shares| screen.lerp_inside(shares)) else { return };
    let outer = [vec2(-1.0, -2.5), vec2(15.5, 14.0), vec2(6.0, 14.0), vec2(-1.0, 21.0)];
    let inner = [vec2(0.5, 1.0), vec2(12.0, 12.5), vec2(5.4, 12.5), vec2(0.5, 17.4)];
    for (corners, colour) in [(outer, Color32::BLACK), (inner, GOLD)] {
        pen.brush.quad(corners.map(|corner| tip + corner), colour);
    }
}

pub(super) fn rates(pen: &mut Pen<'_>, corner: Pos2, &Status { fps, cpu_ms, gpu_ms, .. }: &Status) {
    pen.write(corner, Align2::LEFT_TOP, format_args!("{fps:.0} fps"), GOLD);
    let times = format_args!("CPU {cpu_ms:.2} ms, GPU {gpu_ms:.2} ms");
    pen.write(corner + vec2(0.0, LINE_HEIGHT), Align2::LEFT_TOP, times, PARCHMENT);
}
