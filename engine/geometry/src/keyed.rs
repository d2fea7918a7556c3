//! Look-ups in the keyed lists of records.

/// A longer list is searched as if in order of key, and may miss an item if it is not. Otherwise a damaged one would
/// cost the square of its length.
const LONGEST_UNSORTED: usize = 512;

/// An item of a record's keyed list. In the game's files a key is also the item's place, so that is tried first.
pub fn by_key<T, K: Copy + PartialEq + Into<u32>>(items: &[(K, T)], key: K) -> Option<&T> {
    let has_key = |item: &&(K, T)| item.0 == key;
    let search = || match items.len() {
        ..=LONGEST_UNSORTED => items.iter().find(has_key),
        _ => items.get(items.partition_point(|item| item.0.into() < key.into())).filter(has_key),
    };
    items.get(key.into() as usize).filter(has_key).or_else(search).map(|item| &item.1)
}
