//! A file's own entries, merged with those that a server has changed.

use std::ops::RangeInclusive;

use super::Dat;
use super::directory::{Entry, Walk};
use crate::Error;

/// The entries of a range of ids, in order, without those of no bytes. It ends after its first error.
pub struct Entries<'a> {
    own: Walk<'a>,
    /// The next of those, if it has been looked at already.
    ahead: Option<Entry>,
    changed: &'a [Entry],
}

impl<'a> Entries<'a> {
    pub(super) fn new(dat: &'a Dat, ids: RangeInclusive<u32>) -> Self {
        Self { changed: dat.patches.entries(dat.kind, &ids), own: Walk::new(dat, ids), ahead: None }
    }

    fn merge(&mut self) -> Option<Result<Entry, Error>> {
        loop {
            let own = self.ahead.take().map(Ok).or_else(|| self.own.next());
            let Some((&change, rest)) = self.changed.split_first() else { return own };
            match own.transpose() {
                Err(error) => {
                    self.changed = &[];
                    return Some(Err(error));
                }
                Ok(Some(own)) if own.id < change.id => return Some(Ok(own)),
                Ok(own) => (self.ahead, self.changed) = (own.filter(|own| own.id != change.id), rest),
            }
            if change.size != 0 {
                return Some(Ok(change));
            }
        }
    }
}

impl Iterator for Entries<'_> {
    type Item = Result<Entry, Error>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.changed.is_empty() && self.ahead.is_none() { self.own.next() } else { self.merge() }
    }
}
