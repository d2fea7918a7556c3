//! Pages: the texture arrays. Each is opened for one class when that needs room, and closed when its last layer goes.

use crate::free_ranges::FreeRanges;
use crate::{Encoding, TextureClass};

/// No page grows beyond this, so no copy of one is a hitch. It holds 48 uncompressed images of 512 texels.
const PAGE_BYTES: usize = 64 << 20;

/// One texture array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Page {
    /// Below [`Self::COUNT`]. Like any address, it depends on the order of loading.
    pub number: u8,
    /// What it holds.
    pub class: TextureClass,
}

impl Page {
    /// How many there can be at once.
    pub const COUNT: usize = 128;

    /// How many layers it grows to, on a device whose arrays may have `most`. Only the terrain's may have more.
    pub fn layers(self, most: u32) -> u32 {
        most.min((PAGE_BYTES / self.class.layer_bytes()) as u32)
    }
}

struct OpenPage {
    page: Page,
    free: FreeRanges,
    in_use: usize,
}

#[derive(Default)]
pub(crate) struct Pages {
    by_number: Vec<Option<OpenPage>>,
    /// Those of which the device has not been told yet.
    pub(crate) closed: Vec<Page>,
}

impl Pages {
    /// A layer of `class`. When every page is open and that class is full, one of the nearest size that has room.
    pub(crate) fn take(&mut self, class: TextureClass, most_layers: u32) -> Option<(Page, u32)> {
        let take = |open: &mut OpenPage| {
            let layer = open.free.take(1, open.page.layers(most_layers))?;
            open.in_use += 1;
            Some((open.page, layer))
        };
        if let Some(found) = self.by_number.iter_mut().flatten().filter(|it| it.page.class == class).find_map(take) {
            return Some(found);
        }
        self.open(class, 1).map(|page| (page, 0)).or_else(|| {
            let mut others: Vec<&mut OpenPage> = self.by_number.iter_mut().flatten().collect();
            // DXT1 would lose the image's alpha.
            others.retain(|open| open.page.class.encoding != Encoding::Bc1 || class.encoding == Encoding::Bc1);
            others.sort_by_key(|open| open.page.class.side.abs_diff(class.side));
            others.into_iter().find_map(take)
        })
    }

    /// A new page, whose first `count` layers are taken.
    pub(crate) fn open(&mut self, class: TextureClass, count: u32) -> Option<Page> {
        self.by_number.resize_with(Page::COUNT, || None);
        let (number, place) = (0..).zip(&mut self.by_number).find(|(_, place)| place.is_none())?;
        let (page, mut free) = (Page { number, class }, FreeRanges::default());
        free.take(count, count);
        *place = Some(OpenPage { page, free, in_use: count as usize });
        Some(page)
    }

    pub(crate) fn give_back(&mut self, page: Page, layer: u32) {
        let place = &mut self.by_number[usize::from(page.number)];
        let Some(open) = place else { return };
        open.free.give_back(layer, 1);
        open.in_use -= 1;
        if open.in_use == 0 {
            *place = None;
            self.closed.push(page);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_open_as_they_fill_and_close_as_they_empty() {
        let [small, large] = [64, 512].map(|side| TextureClass { side, encoding: Encoding::Rgba });
        let mut pages = Pages::default();
        let taken = Vec::from_iter((0..49).map(|_| pages.take(large, 256).unwrap()));
        assert_eq!([taken[47], taken[48]].map(|(page, layer)| (page.number, layer)), [(0, 47), (1, 0)]);
        pages.give_back(taken[48].0, 0);
        assert_eq!(pages.closed, [taken[48].0]);
        assert_eq!(pages.take(small, 256), Some((Page { number: 1, class: small }, 0)));
        (2..Page::COUNT).for_each(|_| assert!(pages.open(large, 48).is_some()));
        assert_eq!(pages.take(large, 2), Some((Page { number: 1, class: small }, 1)));
        assert_eq!(pages.take(large, 2), None);
    }
}
