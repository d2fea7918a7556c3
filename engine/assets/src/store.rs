//! Addresses in the device's shared buffers and texture arrays, and the queue of bytes on their way there.
//!
//! No device is needed: loaders take addresses and queue bytes, and the renderer later copies them in that order.

use std::collections::VecDeque;
use std::sync::Arc;

use bytemuck::Pod;
use parking_lot::Mutex;

use crate::free_ranges::FreeRanges;
use crate::layout::{Instance, MaterialRecord, Vertex};
use crate::pages::Pages;
use crate::{AssetError, Page, TextureClass};

/// No upload is larger, so that a frame's budget can be kept to.
pub(crate) const LARGEST_UPLOAD: usize = 256 << 10;
/// The storage buffer range that every Vulkan device offers.
const STORAGE_BYTES: usize = 1 << 27;

/// What the loaders must know of a device.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most layers in a texture array.
    pub texture_layers: u32,
    /// Whether it reads DXT images.
    pub has_dxt: bool,
    /// Unused assets are kept until so many bytes are in use.
    pub kept_bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { texture_layers: 2048, has_dxt: true, kept_bytes: 192 << 20 }
    }
}

/// One of the device's shared stores.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heap {
    /// Of [`Vertex`].
    Vertices,
    /// Of `u32`.
    Indices,
    /// Of [`Instance`].
    Instances,
    /// Of materials.
    Materials,
    /// Of `u32`: terrain and lists of lamps.
    Words,
    /// Of the layers of one texture array.
    Textures(Page),
}

impl Heap {
    /// The heaps that are buffers, in the order of [`Self::buffer_index`].
    pub const BUFFERS: [Self; 5] = [Self::Vertices, Self::Indices, Self::Instances, Self::Materials, Self::Words];

    /// Its place among [`Self::BUFFERS`]; a page's is past them.
    pub fn buffer_index(self) -> usize {
        Self::BUFFERS.iter().position(|&it| it == self).unwrap_or(Self::BUFFERS.len())
    }

    /// The most items that a buffer can hold. Past that, whatever wanted room is left out with a warning.
    pub fn limit(self) -> u32 {
        let items = |bytes: usize| (bytes / self.item_bytes()) as u32;
        match self {
            Self::Materials => 1 << 16,
            Self::Instances | Self::Words => items(STORAGE_BYTES),
            Self::Vertices | Self::Indices | Self::Textures(_) => items(1 << 30),
        }
    }

    pub(crate) fn contents(self) -> &'static str {
        match self {
            Self::Vertices | Self::Indices => "meshes",
            Self::Instances => "objects",
            Self::Materials => "materials",
            Self::Words => "terrain and lamps",
            Self::Textures(_) => "textures",
        }
    }

    /// The size of one item.
    pub fn item_bytes(self) -> usize {
        match self {
            Self::Vertices => size_of::<Vertex>(),
            Self::Indices | Self::Words => size_of::<u32>(),
            Self::Instances => size_of::<Instance>(),
            Self::Materials => size_of::<MaterialRecord>(),
            Self::Textures(page) => page.class.layer_bytes(),
        }
    }
}

#[derive(Default)]
struct Addresses {
    buffers: [FreeRanges; Heap::BUFFERS.len()],
    pages: Pages,
    bytes_in_use: usize,
}

/// A range of a heap, free again when this is dropped.
pub struct Span {
    addresses: Arc<Mutex<Addresses>>,
    heap: Heap,
    start: u32,
    length: u32,
}

impl Span {
    /// The heap that it lies in.
    pub fn heap(&self) -> Heap {
        self.heap
    }

    /// Its items.
    pub fn range(&self) -> std::ops::Range<u32> {
        self.start..self.start + self.length
    }

    /// Its first item.
    pub fn start(&self) -> u32 {
        self.start
    }
}

impl Drop for Span {
    fn drop(&mut self) {
        if self.length > 0 {
            let mut addresses = self.addresses.lock();
            match self.heap {
                Heap::Textures(page) => addresses.pages.give_back(page, self.start),
                buffer => addresses.buffers[buffer.buffer_index()].give_back(self.start, self.length),
            }
            addresses.bytes_in_use -= self.length as usize * self.heap.item_bytes();
        }
    }
}

/// Bytes for part of a span. It keeps the span taken, so two uploads of one frame never overlap.
pub struct Upload {
    /// Where they go.
    pub span: Arc<Span>,
    /// For a buffer, bytes into the span; for a texture, the first row.
    pub offset: u32,
    /// For a texture, the mip level.
    pub level: u32,
    /// At most 256 KiB. None at all say that the span's page has been closed.
    pub bytes: Vec<u8>,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Upload>,
    taken: u64,
}

/// Hands out spans and queues their contents.
pub struct Store {
    addresses: Arc<Mutex<Addresses>>,
    queue: Mutex<Queue>,
    pub(crate) limits: Limits,
}

impl Store {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { addresses: Arc::default(), queue: Mutex::default(), limits }
    }

    fn span(&self, addresses: &mut Addresses, heap: Heap, start: u32, length: u32) -> Arc<Span> {
        addresses.bytes_in_use += length as usize * heap.item_bytes();
        Arc::new(Span { addresses: self.addresses.clone(), heap, start, length })
    }

    fn reserve(&self, buffer: Heap, length: usize) -> Result<Arc<Span>, AssetError> {
        let full = || AssetError::Full(buffer.contents());
        let (length, addresses) = (u32::try_from(length).map_err(|_| full())?, &mut *self.addresses.lock());
        let start =
            if length == 0 { Some(0) } else { addresses.buffers[buffer.buffer_index()].take(length, buffer.limit()) };
        Ok(self.span(addresses, buffer, start.ok_or_else(full)?, length))
    }

    /// Of `class`, unless no page of that can be had.
    pub(crate) fn reserve_layer(&self, class: TextureClass) -> Result<(Page, Arc<Span>), AssetError> {
        let addresses = &mut *self.addresses.lock();
        let (page, layer) =
            addresses.pages.take(class, self.limits.texture_layers).ok_or(AssetError::Full("textures"))?;
        Ok((page, self.span(addresses, Heap::Textures(page), layer, 1)))
    }

    /// The first layers of a new page, for images that one draw reads together.
    pub(crate) fn reserve_together(
        &self,
        class: TextureClass,
        count: u32,
    ) -> Result<Vec<(Page, Arc<Span>)>, AssetError> {
        let addresses = &mut *self.addresses.lock();
        let page = (count <= self.limits.texture_layers).then(|| addresses.pages.open(class, count));
        let page = page.flatten().ok_or(AssetError::Full("textures"))?;
        Ok((0..count).map(|layer| (page, self.span(addresses, Heap::Textures(page), layer, 1))).collect())
    }

    pub(crate) fn push(&self, upload: Upload) {
        self.queue.lock().waiting.push_back(upload);
    }

    /// Finds room for `items` in a buffer and queues them.
    pub fn add<T: Pod>(&self, heap: Heap, items: &[T]) -> Result<Arc<Span>, AssetError> {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let span = self.reserve(heap, bytes.len() / heap.item_bytes())?;
        self.queue_bytes(&span, 0, bytes);
        Ok(span)
    }

    /// Like [`Self::add`], but from the first even address of the span.
    pub(crate) fn add_pairs(&self, pairs: &[[Vertex; 2]]) -> Result<Arc<Span>, AssetError> {
        let span = self.reserve(Heap::Vertices, 2 * pairs.len() + 1)?;
        self.queue_bytes(&span, span.start() % 2 * size_of::<Vertex>() as u32, bytemuck::cast_slice(pairs));
        Ok(span)
    }

    fn queue_bytes(&self, span: &Arc<Span>, first: u32, bytes: &[u8]) {
        for (piece, offset) in bytes.chunks(LARGEST_UPLOAD).zip((first..).step_by(LARGEST_UPLOAD)) {
            self.push(Upload { span: span.clone(), offset, level: 0, bytes: piece.to_vec() });
        }
    }

    /// Stands for everything queued so far; see [`Self::has_sent`].
    pub fn ticket(&self) -> u64 {
        let queue = self.queue.lock();
        queue.taken + queue.waiting.len() as u64
    }

    /// Whether all that was queued before `ticket` has been taken, and so may be drawn.
    pub fn has_sent(&self, ticket: u64) -> bool {
        self.queue.lock().taken >= ticket
    }

    /// Moves the oldest uploads to `batch`, up to `budget` bytes but at least one.
    pub fn take(&self, budget: usize, batch: &mut Vec<Upload>) {
        // What recording one copy costs, in bytes copied.
        const OVERHEAD: usize = 4 << 10;
        // Before the queue, which may hold the first layers of pages that have taken their numbers since.
        let mut queue = self.queue.lock();
        let closed = std::mem::take(&mut self.addresses.lock().pages.closed);
        batch.extend(closed.into_iter().map(|page| {
            let span = Span { addresses: self.addresses.clone(), heap: Heap::Textures(page), start: 0, length: 0 };
            Upload { span: Arc::new(span), offset: 0, level: 0, bytes: Vec::new() }
        }));
        let mut spent = 0;
        while let Some(upload) = queue.waiting.pop_front_if(|next| spent == 0 || spent + next.bytes.len() <= budget) {
            spent += upload.bytes.len() + OVERHEAD;
            queue.taken += 1;
            batch.push(upload);
        }
    }

    /// The size of all spans.
    pub fn bytes_in_use(&self) -> usize {
        self.addresses.lock().bytes_in_use
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn freed_ranges_merge_and_are_used_again() {
        let store = Store::new(Limits::default());
        let mut spans: Vec<_> = (0..4).map(|_| store.reserve(Heap::Words, 10).ok()).collect();
        (spans[0], spans[2], spans[1]) = (None, None, None);
        assert_eq!(store.bytes_in_use(), 40);
        assert_eq!(store.reserve(Heap::Words, 30).unwrap().range(), 0..30);
        assert_eq!(store.reserve(Heap::Words, 31).unwrap().range(), 40..71);
        spans.clear();
        assert_eq!(store.reserve(Heap::Words, 100).unwrap().range(), 0..100);
    }

    #[test]
    fn a_full_heap_refuses() {
        let store = Store::new(Limits::default());
        let held = store.reserve(Heap::Materials, 1 << 16).unwrap();
        assert!(store.reserve(Heap::Materials, 1).is_err());
        drop(held);
        assert!(store.reserve(Heap::Materials, 1).is_ok());
    }

    #[test]
    fn uploads_keep_to_the_budget_and_hold_their_span() {
        let store = Store::new(Limits::default());
        drop(store.add(Heap::Words, &vec![0_u32; LARGEST_UPLOAD]).unwrap());
        let (ticket, mut batch) = (store.ticket(), Vec::new());
        store.take(1, &mut batch);
        assert_eq!((batch.len(), store.has_sent(ticket)), (1, false));
        store.take(4 * LARGEST_UPLOAD, &mut batch);
        assert_eq!((batch.len(), store.has_sent(ticket)), (4, true));
        assert_eq!(store.bytes_in_use(), 4 * LARGEST_UPLOAD);
        batch.clear();
        assert_eq!(store.bytes_in_use(), 0);
    }
}
