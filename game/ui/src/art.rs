//! The pictures that come from the dats. A panel asks for one, and shows it once someone else has made it.

use egui::{
    Color32, ColorImage, Context, Id, LayerId, Order, Rect, TextureHandle, TextureId, TextureOptions, Vec2, vec2,
};
use rustc_hash::FxHashMap;
use storm_state::{Icon, Picture};

/// Icons along each side of their texture. When it is full, it starts again with those that are still shown.
const ICONS_ACROSS: usize = 32;
const ICON_SIDE: usize = Icon::SIDE as usize;

/// Pictures by what they show.
#[derive(Default)]
pub struct Art {
    /// Asked for, and not yet taken to be made.
    pub wanted: Vec<Picture>,
    pub(crate) context: Option<Context>,
    atlas: Option<TextureHandle>,
    /// Each one's place in the atlas; `None` while it is awaited, or if the dats lack it.
    icons: FxHashMap<Icon, Option<usize>>,
    filled: usize,
    land: FxHashMap<[u8; 2], Option<TextureHandle>>,
}

impl Art {
    pub(crate) fn of(context: &Context) -> Self {
        Self { context: Some(context.clone()), ..Self::default() }
    }

    /// Takes in a square picture that was wanted, as red, green, blue and alpha for each pixel.
    pub fn receive(&mut self, picture: Picture, rgba: &[u8]) {
        let side = picture.side();
        let Some(context) = self.context.as_ref().filter(|_| rgba.len() == 4 * side * side) else { return };
        let (image, options) = (ColorImage::from_rgba_unmultiplied([side; 2], rgba), TextureOptions::LINEAR);
        match picture {
            Picture::Land(tile) => _ = self.land.insert(tile, Some(context.load_texture("land", image, options))),
            Picture::Icon(icon) => {
                if self.filled == ICONS_ACROSS * ICONS_ACROSS {
                    self.icons.retain(|_, place| place.is_none());
                    self.filled = 0;
                }
                let blank = || ColorImage::filled([ICONS_ACROSS * ICON_SIDE; 2], Color32::TRANSPARENT);
                let atlas = self.atlas.get_or_insert_with(|| context.load_texture("icons", blank(), options));
                atlas.set_partial(
                    [self.filled % ICONS_ACROSS, self.filled / ICONS_ACROSS].map(|it| it * side),
                    image,
                    options,
                );
                self.icons.insert(icon, Some(self.filled));
                self.filled += 1;
            }
        }
    }

    pub(crate) fn atlas(&self) -> TextureId {
        self.atlas.as_ref().map(TextureHandle::id).unwrap_or_default()
    }

    /// Where it is in the [`Self::atlas`].
    pub(crate) fn icon(&mut self, icon: Icon) -> Option<Rect> {
        let place = (*self.icons.entry(icon).or_insert_with(|| {
            self.wanted.push(Picture::Icon(icon));
            None
        }))?;
        let corner = vec2((place % ICONS_ACROSS) as f32, (place / ICONS_ACROSS) as f32).to_pos2();
        // A little within, so that filtering takes nothing from its neighbours.
        Some(Rect::from_min_size(corner, Vec2::splat(1.0)).shrink(0.25 / ICON_SIDE as f32) / ICONS_ACROSS as f32)
    }

    /// Paints an icon that is being dragged, over everything.
    pub(crate) fn show_held(&mut self, context: &Context, icon: Icon, rect: Rect) {
        if let Some(place) = self.icon(icon) {
            let painter = context.layer_painter(LayerId::new(Order::Tooltip, Id::new("held")));
            painter.image(self.atlas(), rect, place, Color32::WHITE);
        }
    }

    pub(crate) fn land(&mut self, tile: [u8; 2]) -> Option<TextureId> {
        let known = self.land.entry(tile).or_insert_with(|| {
            self.wanted.push(Picture::Land(tile));
            None
        });
        known.as_ref().map(TextureHandle::id)
    }
}
