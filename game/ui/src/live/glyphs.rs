//! Letters that egui has already put in its texture, to be written with no layout.

use std::fmt::{Arguments, Write};
use std::sync::Arc;

use egui::emath::GuiRounding;
use egui::epaint::Vertex;
use egui::{Align2, Color32, Context, FontId, Galley, Pos2, Rect, Vec2, pos2, vec2};

use crate::brush::{Brush, corners};
use crate::theme::SHADE;

const FONT: FontId = FontId::proportional(13.0);
/// They take the places of control characters. The rest is Latin-1, and anything else shows as `?`.
const SIGNS: [char; 5] = ['●', '▲', '■', '…', '’'];
/// In characters; a longer text is cut short.
pub(super) const LONGEST: usize = 40;
pub(super) const LINE_HEIGHT: f32 = 17.0;
const NUMBER_SIZE: f32 = 24.0;
/// A number is stamped in black at each of these, and then in its colour.
const RIM: [Vec2; 4] = [vec2(-1.0, -1.0), vec2(1.0, -1.0), vec2(1.0, 1.0), vec2(-1.0, 1.0)];
pub(super) const QUADS_OF_A_NUMBER: usize = 10 * (RIM.len() + 1);

#[derive(Clone, Copy)]
struct Glyph {
    /// From the pen, at the top of the line.
    rect: Rect,
    texels: Rect,
    advance: f32,
}

#[derive(Default)]
pub(crate) struct Glyphs {
    all: Vec<Glyph>,
    /// The digits, large.
    digits: Vec<Glyph>,
    /// egui hands this out again for as long as it keeps its texture, so another means that the glyphs have moved.
    witness: Option<Arc<Galley>>,
    texel: Vec2,
    pub(crate) scale: f32,
    formatted: String,
}

impl Glyphs {
    /// Last in each of egui's passes, when its texture has grown as much as it will.
    pub(crate) fn keep_up(&mut self, context: &Context) {
        self.scale = context.pixels_per_point();
        context.fonts_mut(|fonts| {
            let mut lay_out = |letter: char| fonts.layout_no_wrap(letter.into(), FONT, Color32::WHITE);
            let witness = lay_out('W');
            if self.witness.replace(witness.clone()).is_none_or(|old| !Arc::ptr_eq(&old, &witness)) {
                let letters = SIGNS.into_iter().chain((SIGNS.len() as u8..=u8::MAX).map(char::from));
                self.all = letters.map(|it| Glyph::of(&lay_out(if it.is_control() { '?' } else { it }))).collect();
                let large =
                    |digit: char| fonts.layout_no_wrap(digit.into(), FontId::proportional(NUMBER_SIZE), Color32::WHITE);
                self.digits = ('0'..='9').map(large).map(|it| Glyph::of(&it)).collect();
                self.formatted.reserve(4 * LONGEST);
            }
            let [width, height] = fonts.font_image_size();
            self.texel = vec2(1.0 / width as f32, 1.0 / height as f32);
        });
    }

    #[inline]
    fn get(&self, letter: char) -> Glyph {
        let sign = || SIGNS.iter().position(|&sign| sign == letter).unwrap_or('?' as usize);
        self.all[if (letter as usize) < self.all.len() { letter as usize } else { sign() }]
    }
}

impl Glyph {
    fn of(galley: &Galley) -> Self {
        let Some(glyph) = galley.rows.first().and_then(|row| row.glyphs.first()) else {
            return Self { rect: Rect::ZERO, texels: Rect::ZERO, advance: 0.0 };
        };
        let (picture, snap) = (glyph.uv_rect, galley.pixels_per_point);
        let [min, max] = [picture.min, picture.max].map(|[x, y]| pos2(x.into(), y.into()));
        let rect = Rect::from_min_size((glyph.pos + picture.offset).round_to_pixels(snap), picture.size);
        Self { rect, texels: Rect { min, max }, advance: glyph.advance_width.round_to_pixels(snap) }
    }
}

fn shortened(words: &str) -> impl Iterator<Item = char> {
    words.chars().take(LONGEST).enumerate().map(|(index, letter)| if index + 1 == LONGEST { '…' } else { letter })
}

pub(super) struct Pen<'a> {
    pub(super) brush: Brush<'a>,
    pub(super) glyphs: &'a mut Glyphs,
}

impl Pen<'_> {
    #[inline]
    fn stamp(&mut self, glyph: Glyph, at: [Pos2; 4], color: Color32) {
        let (uv, texel) = (corners(glyph.texels), self.glyphs.texel);
        let vertex = |index: usize| Vertex { pos: at[index], uv: (uv[index].to_vec2() * texel).to_pos2(), color };
        self.brush.vertices([vertex(0), vertex(1), vertex(2), vertex(3)]);
    }

    /// One letter, with its middle `at`. `up` turns and scales it.
    pub(super) fn sign(&mut self, letter: char, at: Pos2, up: Vec2, colour: Color32) {
        let glyph = self.glyphs.get(letter);
        let upright = corners(Rect::from_center_size(Pos2::ZERO, glyph.rect.size()));
        self.stamp(glyph, upright.map(|corner| at - up.rot90() * corner.x - up * corner.y), colour);
    }

    /// Of a [`Self::tag`].
    pub(super) fn size_of(&self, words: &str) -> Vec2 {
        vec2(shortened(words).map(|letter| self.glyphs.get(letter).advance).sum::<f32>() + 8.0, LINE_HEIGHT)
    }

    /// Words on a dark ground, so that they can be read on anything.
    pub(super) fn tag(&mut self, rect: Rect, words: &str, colour: Color32) {
        self.brush.fill(rect, SHADE);
        let mut at = (rect.min.to_vec2() + vec2(4.0, 1.0)).round_to_pixels(self.brush.scale);
        for letter in shortened(words) {
            let glyph = self.glyphs.get(letter);
            if glyph.texels.is_positive() {
                self.stamp(glyph, corners(glyph.rect.translate(at)), colour);
            }
            at.x += glyph.advance;
        }
    }

    /// In large figures, with its middle `at`.
    pub(super) fn number(&mut self, at: Pos2, number: u32, colour: Color32, opacity: f32) {
        let (count, advance) = (number.checked_ilog10().unwrap_or(0) + 1, self.glyphs.digits[0].advance);
        let last = (at.to_vec2() + vec2(advance * (count as f32 / 2.0 - 1.0), -0.6 * NUMBER_SIZE))
            .round_to_pixels(self.brush.scale);
        for (shift, colour) in RIM.map(|it| (it, Color32::BLACK)).into_iter().chain([(Vec2::ZERO, colour)]) {
            for place in 0..count {
                let glyph = self.glyphs.digits[(number / 10_u32.pow(place) % 10) as usize];
                let rect = glyph.rect.translate(last + shift - vec2(advance * place as f32, 0.0));
                self.stamp(glyph, corners(rect), colour.gamma_multiply(opacity));
            }
        }
    }

    pub(super) fn write(&mut self, at: Pos2, anchor: Align2, words: Arguments<'_>, colour: Color32) {
        let mut formatted = std::mem::take(&mut self.glyphs.formatted);
        formatted.clear();
        let _ = formatted.write_fmt(words);
        self.tag(anchor.anchor_size(at, self.size_of(&formatted)), &formatted, colour);
        self.glyphs.formatted = formatted;
    }
}
