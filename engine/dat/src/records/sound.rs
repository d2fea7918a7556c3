//! Sounds, and the tables that choose between them.

use crate::error::bail;
use crate::wire::{Reader, Wire, Writer};
use crate::{Fault, limits};

structs! {
    /// A sound.
    #[derive(Default)]
    struct Wave {
        id: u32,
        /// A Windows WAVEFORMATEX.
        header: Vec<u8>,
        data: Vec<u8>,
    }

    /// The root of a tree of sounds. In the game's files each child's key is a sound type, and there it ends.
    #[derive(Default)]
    struct SoundTable { id: u32, key: u32, entries: Vec<SoundEntry>, children: Vec<SoundNode> }

    /// The alternatives for one sound.
    #[derive(Default)]
    struct SoundNode { key: u32, entries: Vec<SoundEntry>, children: Vec<SoundNode> }
}

sequential_structs! {
    /// A [`Wave`], and how to play it.
    #[derive(Copy, Default)]
    struct SoundEntry { id: u32, priority: f32, probability: f32, volume: f32 }
}

impl Wire for Wave {
    const MIN_SIZE: usize = 12;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let [id, header, data]: [u32; 3] = r.read()?;
        Ok(Self { id, header: r.many(header)?, data: r.many(data)? })
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.id).count::<u32>(self.header.len()).count::<u32>(self.data.len());
        w.many(&self.header).many(&self.data);
    }
}

impl SoundNode {
    fn read_at(r: &mut Reader, depth: usize) -> Result<Self, Fault> {
        if depth > limits::SOUND_TABLE_DEPTH {
            bail!("a sound table is deeper than the limit of {} levels", limits::SOUND_TABLE_DEPTH);
        }
        let (key, entries, count) = (r.read()?, r.read()?, r.count()?);
        // Not reserved up front: every level could claim all the bytes that are left.
        let children = (0..count).map(|_| Self::read_at(r, depth + 1)).collect::<Result<_, _>>()?;
        Ok(Self { key, entries, children })
    }
}

impl Wire for SoundNode {
    const MIN_SIZE: usize = 12;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        Self::read_at(r, 1)
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.key).put(&self.entries).put(&self.children);
    }
}

impl Wire for SoundTable {
    const MIN_SIZE: usize = 16;

    fn read(r: &mut Reader) -> Result<Self, Fault> {
        let (id, SoundNode { key, entries, children }) = r.read()?;
        Ok(Self { id, key, entries, children })
    }

    fn write(&self, w: &mut Writer) {
        w.put(&self.id).put(&self.key).put(&self.entries).put(&self.children);
    }
}
