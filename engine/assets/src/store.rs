//! Addresses in the device's shared buffers and texture arrays, and the queue of bytes on their way there.
//!
//! No device is needed: loaders take addresses and queue bytes, and the renderer later copies them in that order.

use std::collections::VecDeque;
use std::sync::Arc;

use bytemuck::Pod;
use parking_lot::Mutex;

use crate::free_ranges::FreeRanges;
use crate::layout::{Instance, MaterialRecord, Vertex};
use crate::{AssetError, TextureClass};

/// No upload is larger, so that a frame's budget can be kept to.
pub(crate) const LARGEST_UPLOAD: usize = 256 << 10;
/// The storage buffer range that every Vulkan device offers.
const STORAGE_BYTES: usize = 1 << 27;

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
    Textures(TextureClass),
}

impl Heap {
    /// The heaps that are buffers, in the order of [`Self::index`].
    pub const BUFFERS: [Self; 5] = [Self::Vertices, Self::Indices, Self::Instances, Self::Materials, Self::Words];
    /// How many heaps there are.
    pub const COUNT: usize = Self::BUFFERS.len() + TextureClass::COUNT;

    /// Buffers first, then texture classes.
    pub fn index(self) -> usize {
        match self {
            Self::Vertices => 0,
            Self::Indices => 1,
            Self::Instances => 2,
            Self::Materials => 3,
            Self::Words => 4,
            Self::Textures(class) => Self::BUFFERS.len() + class.index(),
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
            Self::Textures(class) => (class.side() as usize).pow(2) * 4 * 4 / 3,
        }
    }
}

#[derive(Default)]
struct Addresses {
    heaps: [FreeRanges; Heap::COUNT],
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
            addresses.heaps[self.heap.index()].give_back(self.start, self.length);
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
    /// At most 256 KiB.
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
    texture_layers: u32,
}

impl Store {
    /// For a device whose arrays hold `texture_layers` layers.
    pub(crate) fn new(texture_layers: u32) -> Self {
        Self { addresses: Arc::default(), queue: Mutex::default(), texture_layers }
    }

    /// The most items that `heap` can hold. Past that, whatever wanted room is left out with a warning.
    pub fn limit(heap: Heap, texture_layers: u32) -> u32 {
        let items = |bytes: usize| (bytes / heap.item_bytes()) as u32;
        match heap {
            Heap::Materials => 1 << 16,
            Heap::Instances | Heap::Words => items(STORAGE_BYTES),
            Heap::Vertices | Heap::Indices => items(1 << 30),
            Heap::Textures(_) => items(1 << 30).min(texture_layers),
        }
    }

    pub(crate) fn reserve(&self, heap: Heap, length: usize) -> Result<Arc<Span>, AssetError> {
        let length = u32::try_from(length).map_err(|_| AssetError::Full(heap))?;
        let mut addresses = self.addresses.lock();
        let limit = Self::limit(heap, self.texture_layers);
        let start = if length == 0 { Some(0) } else { addresses.heaps[heap.index()].take(length, limit) };
        let start = start.ok_or(AssetError::Full(heap))?;
        addresses.bytes_in_use += length as usize * heap.item_bytes();
        Ok(Arc::new(Span { addresses: self.addresses.clone(), heap, start, length }))
    }

    pub(crate) fn push(&self, upload: Upload) {
        self.queue.lock().waiting.push_back(upload);
    }

    /// Finds room for `items` in a buffer and queues them.
    pub fn add<T: Pod>(&self, heap: Heap, items: &[T]) -> Result<Arc<Span>, AssetError> {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let span = self.reserve(heap, bytes.len() / heap.item_bytes())?;
        for (piece, offset) in bytes.chunks(LARGEST_UPLOAD).zip((0..).step_by(LARGEST_UPLOAD)) {
            self.push(Upload { span: span.clone(), offset, level: 0, bytes: piece.to_vec() });
        }
        Ok(span)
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
        let mut queue = self.queue.lock();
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
        let store = Store::new(256);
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
        let store = Store::new(2);
        let heap = Heap::Textures(TextureClass::ALL[0]);
        let held = store.reserve(heap, 2).unwrap();
        assert!(store.reserve(heap, 1).is_err());
        drop(held);
        assert!(store.reserve(heap, 1).is_ok());
    }

    #[test]
    fn uploads_keep_to_the_budget_and_hold_their_span() {
        let store = Store::new(256);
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
