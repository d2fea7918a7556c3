//! The checksum's hash and its key stream.

use std::collections::VecDeque;

pub(crate) fn hash(bytes: &[u8]) -> u32 {
    let (words, rest) = bytes.as_chunks();
    let tail = rest.iter().zip([24, 16, 8]).map(|(&byte, shift)| u32::from(byte) << shift);
    words.iter().map(|&word| u32::from_le_bytes(word)).chain(tail).fold((bytes.len() as u32) << 16, u32::wrapping_add)
}

/// ISAAC-32 as the game seeds it: a fixed table, with the seed in the three accumulators.
#[derive(Clone)]
pub(crate) struct Keys {
    table: [u32; 256],
    block: [u32; 256],
    accumulators: [u32; 3],
    unused: usize,
}

impl Keys {
    pub(crate) fn new(seed: u32) -> Self {
        let mut state = [0x9E37_79B9; 8];
        (0..4).for_each(|_| mix(&mut state));
        let mut table = [0_u32; 256];
        for _pass in 0..2 {
            for row in table.as_chunks_mut::<8>().0 {
                state = std::array::from_fn(|index| state[index].wrapping_add(row[index]));
                mix(&mut state);
                *row = state;
            }
        }
        Self { table, block: [0; 256], accumulators: [seed; 3], unused: 0 }
    }

    pub(crate) fn draw(&mut self) -> u32 {
        if self.unused == 0 {
            self.refill();
        }
        self.unused -= 1;
        self.block[self.unused]
    }

    fn refill(&mut self) {
        let [mut a, b, c] = self.accumulators;
        let c = c.wrapping_add(1);
        let mut b = b.wrapping_add(c);
        for index in 0..256 {
            let old = self.table[index];
            a = (a ^ [a << 13, a >> 6, a << 2, a >> 16][index % 4]).wrapping_add(self.table[index ^ 128]);
            let new = self.table[(old >> 2) as usize % 256].wrapping_add(a).wrapping_add(b);
            self.table[index] = new;
            b = self.table[(new >> 10) as usize % 256].wrapping_add(old);
            self.block[index] = b;
        }
        (self.accumulators, self.unused) = ([a, b, c], 256);
    }
}

fn mix(state: &mut [u32; 8]) {
    for (index, shift) in [11, 2, 8, 16, 10, 4, 8, 9].into_iter().enumerate() {
        let [next, second, third] = [1, 2, 3].map(|step| (index + step) % 8);
        state[index] ^= if index % 2 == 0 { state[next] << shift } else { state[next] >> shift };
        state[third] = state[third].wrapping_add(state[index]);
        state[next] = state[next].wrapping_add(state[second]);
    }
}

/// A receiver's side of a key stream: takes each key once, in any order. A wrong key changes nothing.
pub(crate) struct KeyWindow {
    keys: Keys,
    skipped: VecDeque<u32>,
    size: usize,
}

impl KeyWindow {
    pub(crate) fn new(seed: u32, size: usize) -> Self {
        Self { keys: Keys::new(seed), skipped: VecDeque::new(), size }
    }

    /// Looks as far ahead as the window has room for.
    pub(crate) fn accept(&mut self, key: u32) -> bool {
        self.accept_within(key, self.size - self.skipped.len())
    }

    /// Passes over up to `reach` keys, forgetting the oldest skipped ones if the window overflows.
    pub(crate) fn accept_within(&mut self, key: u32, reach: usize) -> bool {
        if let Some(index) = self.skipped.iter().rposition(|&skipped| skipped == key) {
            self.skipped.remove(index);
            return true;
        }
        let mut scout = self.keys.clone();
        let Some(distance) = (0..=reach).position(|_| scout.draw() == key) else { return false };
        self.skipped.extend((0..distance).map(|_| self.keys.draw()));
        self.skipped.drain(..self.skipped.len().saturating_sub(self.size));
        self.keys = scout;
        true
    }
}
