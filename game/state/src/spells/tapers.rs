//! The colours of a spell's tapers. They differ from account to account, so that a recipe could not be passed on.

use std::num::Wrapping;

use storm_dat::{Spell, SpellTable};

/// Their keys in the component table.
pub(super) const COLOURED: std::ops::Range<u32> = 63..75;

/// The server's sums overflow, and the colours depend on that.
type Sum = Wrapping<u32>;

const COLOURS: Sum = Wrapping(COLOURED.end - COLOURED.start);
/// The first rules reduce the account's hash by the first of these, and the third by one for each place of the formula.
const MODULI: [u32; 8] = [0x13_D573, 0x4_AEFD, 0x9_6A7F, 1, 0x10_0A03, 0xE_B2EF, 0x6_5039, 0x12_1E7D];

fn weighed<const N: usize>(terms: [(u32, Sum); N]) -> Sum {
    terms.into_iter().map(|(weight, term)| Wrapping(weight) * term).sum()
}

/// The sums for places 1, 3 and 6, where the spell's rule has a taper there.
fn sums(spell: &Spell, hash: u32) -> [Option<Sum>; 3] {
    let (length, at) = (spell.components.len(), |place: usize| Wrapping(*spell.components.get(place).unwrap_or(&0)));
    let share = |divisor: Sum| Wrapping((hash % MODULI[0]).checked_div(divisor.0).unwrap_or(0));
    match spell.formula_version {
        1 => {
            let tapers = length.saturating_sub(5);
            let is_taper = |place: &usize| [1, 3, 6].iter().take(tapers).any(|it| it == place);
            let mut rest = (0..).filter(|place| !is_taper(place)).map(at);
            let [scarab, herb, powder, potion, talisman] = std::array::from_fn(|_| rest.next().unwrap_or_default());
            let all = scarab + herb + powder + potion + talisman;
            [
                (tapers > 0).then(|| all + herb),
                (tapers > 1).then(|| (all + powder + potion) * share(scarab + powder + potion)),
                (tapers > 2).then(|| (all + talisman) * share(scarab + talisman)),
            ]
        }
        2 => [
            None,
            Some(weighed([(3, at(0)), (1, at(1) + at(2) + at(7)), (2, at(4) * at(5))])),
            Some(weighed([(3, at(0) * at(2)), (1, at(4) + at(7)), (2, at(5))]) * share(at(1) * at(7) + at(4) + at(4))),
        ],
        3 => {
            let [a, b, c, _, d, e, _, f] = std::array::from_fn(|it| (Wrapping(hash % MODULI[it]) + at(it)) % COLOURS);
            let (all, own) = (a + b + c + d + e + f, Wrapping(hash % MODULI[6]));
            let last = weighed([(1, all + own + a * b * c * d * e * f), (5, a * b), (7, d * f), (11, c * e)]);
            [None, Some(all + a * b + c * e + d * f), Some(last)]
        }
        _ => [None; 3],
    }
}

/// The keys of the components that a spell takes from a player of this account.
pub(super) fn formula(spell: &Spell, account: &str) -> Vec<u32> {
    let mut keys = spell.components.clone();
    for (place, sum) in [1, 3, 6].into_iter().zip(sums(spell, SpellTable::hash(account))) {
        keys.get_mut(place).zip(sum).into_iter().for_each(|(key, sum)| *key = COLOURED.start + (sum % COLOURS).0);
    }
    keys
}
