//! Checksums and keys.

use std::collections::HashSet;
use std::num::Wrapping;

const WINDOW: usize = 256;

pub(crate) fn hash(bytes: &[u8]) -> Wrapping<u32> {
    let whole = bytes.len() / 4 * 4;
    let shift = |at: usize| 8 * if at < whole { at % 4 } else { 3 - at % 4 };
    let terms = bytes.iter().enumerate().map(|(at, &byte)| Wrapping(u32::from(byte) << shift(at)));
    Wrapping((bytes.len() as u32) << 16) + terms.sum::<Wrapping<u32>>()
}

pub(crate) struct Isaac {
    memory: Vec<Wrapping<u32>>,
    a: Wrapping<u32>,
    b: Wrapping<u32>,
    c: Wrapping<u32>,
    results: Vec<u32>,
}

impl Isaac {
    pub(crate) fn new(seed: u32) -> Self {
        let stir = |s: &mut [Wrapping<u32>; 8]| {
            for left in [11, -2, 8, -16, 10, -4, 8, -9_i32] {
                s[0] ^= if left > 0 { s[1] << left as usize } else { s[1] >> -left as usize };
                (s[3], s[1]) = (s[3] + s[0], s[1] + s[2]);
                s.rotate_left(1);
            }
        };
        let mut state = [Wrapping(0x9E37_79B9); 8];
        (0..4).for_each(|_| stir(&mut state));
        let mut memory = vec![Wrapping(0); 256];
        for start in (0..512).step_by(8).map(|start| start % 256) {
            (0..8).for_each(|lane| state[lane] += memory[start + lane]);
            stir(&mut state);
            memory[start..start + 8].copy_from_slice(&state);
        }
        Self { memory, a: Wrapping(seed), b: Wrapping(seed), c: Wrapping(seed), results: Vec::new() }
    }

    pub(crate) fn key(&mut self) -> u32 {
        if let Some(key) = self.results.pop() {
            return key;
        }
        self.c += 1;
        self.b += self.c;
        for at in 0..256 {
            self.a ^= match at % 4 {
                0 => self.a << 13,
                1 => self.a >> 6,
                2 => self.a << 2,
                _ => self.a >> 16,
            };
            self.a += self.memory[(at + 128) % 256];
            let x = self.memory[at];
            self.memory[at] = self.memory[(x.0 >> 2 & 255) as usize] + self.a + self.b;
            self.b = self.memory[(self.memory[at].0 >> 10 & 255) as usize] + x;
            self.results.push(self.b.0);
        }
        self.key()
    }
}

/// ACE's search, in which a wrong or repeated key fills the window.
pub(crate) struct Search {
    stream: Isaac,
    current: u32,
    passed: HashSet<u32>,
}

impl Search {
    pub(crate) fn new(seed: u32) -> Self {
        let mut stream = Isaac::new(seed);
        Self { current: stream.key(), stream, passed: HashSet::new() }
    }

    pub(crate) fn spend(&mut self, key: u32) -> bool {
        if self.passed.remove(&key) {
            return true;
        }
        while self.current != key && self.passed.len() < WINDOW {
            self.passed.insert(std::mem::replace(&mut self.current, self.stream.key()));
        }
        let found = self.current == key;
        if found {
            self.current = self.stream.key();
        }
        found
    }
}
