//! Which ground textures a land cell shows, and through which masks: the original's texture merging.
//!
//! Corners run south-west, south-east, north-east, north-west, and a *code* is a set of them, one bit each.

/// The terrain type of roads.
pub(crate) const ROAD: u8 = 32;

/// The region's lists of masks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MaskList {
    Corner,
    Side,
    Road,
}

/// A texture laid over those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Overlay {
    pub(crate) kind: u8,
    pub(crate) list: MaskList,
    pub(crate) mask: usize,
    /// Quarter turns of the mask, counter-clockwise.
    pub(crate) turns: u8,
}

fn palette_code(kinds: [u8; 4], roads: [u8; 4]) -> u32 {
    let roads = roads.into_iter().fold(1, |code, road| code << 2 | u32::from(road));
    kinds.into_iter().fold(roads, |code, kind| code << 5 | u32::from(kind))
}

fn turns_between(mask_code: u32, wanted: u32) -> Option<u8> {
    (0..4).find(|&turns| (mask_code << turns | mask_code >> (4 - turns)) & 15 == wanted)
}

/// The base type of a cell and its overlays in order: at most three of terrain, then two of road.
/// `codes` holds each mask's code, by [`MaskList`].
pub(crate) fn merge(kinds: [u8; 4], roads: [u8; 4], codes: &[Vec<u32>; 3]) -> (u8, impl Iterator<Item = Overlay>) {
    let road_code = (0..4).map(|corner| u32::from(roads[corner] != 0) << corner).sum();
    let repeated = kinds.into_iter().find(|kind| kinds.iter().filter(|&other| other == kind).count() > 1);
    let base = if road_code == 15 { ROAD } else { repeated.unwrap_or(kinds[0]) };

    let mut patches =
        [0, 1, 2, 3].map(|corner| (kinds[corner] != base && base != ROAD).then_some((kinds[corner], 1_u32 << corner)));
    if patches.iter().flatten().count() == 2
        && let Some(first) = (0..3).find(|&corner| patches[corner].is_some() && kinds[corner] == kinds[corner + 1])
    {
        (patches[first], patches[first + 1]) = (Some((kinds[first], 3 << first)), None);
    }
    let road_patches = match road_code {
        15 => [0, 0],
        7 => [3, 6],
        11 => [9, 3],
        13 => [9, 12],
        14 => [6, 12],
        _ => [road_code, 0],
    };

    let hash = palette_code(kinds, roads).wrapping_mul(0x523A_A99E).wrapping_sub(0x51C9_E74A);
    let pick = move |list: MaskList| ((u64::from(hash) * codes[list as usize].len() as u64) >> 32) as usize;
    let overlay = move |kind: u8, list: MaskList, mask: usize, code: u32| {
        Some(Overlay { kind, list, mask, turns: turns_between(codes[list as usize].get(mask)? & 15, code)? })
    };
    let terrain = patches.into_iter().flatten().filter_map(move |(kind, code)| {
        let list = if code.is_power_of_two() { MaskList::Corner } else { MaskList::Side };
        overlay(kind, list, pick(list), code)
    });
    let road = road_patches.into_iter().filter(|&code| code != 0).filter_map(move |code| {
        let count = codes[MaskList::Road as usize].len();
        (0..count).find_map(|step| overlay(ROAD, MaskList::Road, (pick(MaskList::Road) + step) % count, code))
    });
    (base, terrain.chain(road))
}

#[cfg(test)]
mod tests {
    use storm_testkit::{floats, hex, outside_json};

    use super::*;

    #[test]
    fn every_merge_matches_the_servers() {
        let Some(vectors) = outside_json("vectors/terrain.json") else { return };
        let merges = &vectors["texture_merge"];
        let codes = ["corner_mask_codes", "side_mask_codes", "road_mask_codes"]
            .map(|list| merges[list].as_array().unwrap().iter().map(|code| code.as_u64().unwrap() as u32).collect());
        for case in merges["cases"].as_array().unwrap() {
            let [kinds, roads] = ["types", "roads"].map(|key| floats::<4>(&case[key]).map(|value| value as u8));
            let expected =
                ["overlays", "road_layers"].iter().flat_map(|key| case[key].as_array().unwrap()).map(|layer| Overlay {
                    kind: layer["type"].as_u64().map_or(ROAD, |kind| kind as u8),
                    list: match layer["list"].as_str() {
                        Some("corner") => MaskList::Corner,
                        Some(_) => MaskList::Side,
                        None => MaskList::Road,
                    },
                    mask: layer["mask"].as_u64().unwrap() as usize,
                    turns: layer["turns"].as_u64().unwrap() as u8,
                });
            let (base, overlays) = merge(kinds, roads, &codes);
            assert_eq!(palette_code(kinds, roads), hex(&case["palette_code"]));
            assert_eq!(case["base"], base);
            assert_eq!(overlays.collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "{case}");
        }
        for block in vectors["landblocks"].as_array().unwrap() {
            let words = floats::<81>(&block["terrain"]).map(|word| word as u16);
            for cell in 0..64 {
                let corners = storm_geometry::Terrain::cell_corners(cell / 8, cell % 8).map(|index| words[index]);
                let code =
                    palette_code(corners.map(|word| (word >> 2 & 31) as u8), corners.map(|word| (word & 3) as u8));
                assert_eq!(code, hex(&block["palette_codes"][cell]));
            }
        }
    }
}
