//! naga declares the sample mask as a number, and Vulkan wants an array of one (VUID-SampleMask-SampleMask-04359).

const HEADER_WORDS: usize = 5;
/// The place in the header of the next free id.
const BOUND: usize = 3;

// SPIR-V's numbers.
const TYPE_ARRAY: u32 = 28;
const TYPE_POINTER: u32 = 32;
const CONSTANT: u32 = 43;
const VARIABLE: u32 = 59;
const STORE: u32 = 62;
const DECORATE: u32 = 71;
const COMPOSITE_CONSTRUCT: u32 = 80;
const BUILT_IN: u32 = 11;
const SAMPLE_MASK: u32 = 20;

/// Each opcode with its operands.
fn instructions(module: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    let mut rest = &module[HEADER_WORDS..];
    std::iter::from_fn(move || {
        let whole = rest.split_off(..*rest.first()? as usize >> 16)?;
        Some((whole[0] & 0xFFFF, &whole[1..]))
    })
}

fn find(module: &[u32], is_wanted: impl Fn(u32, &[u32]) -> bool) -> Option<&[u32]> {
    instructions(module).find(|&(opcode, operands)| is_wanted(opcode, operands)).map(|it| it.1)
}

/// `None` if the module writes no such mask.
pub(crate) fn as_array(module: &[u32]) -> Option<Vec<u32>> {
    let mask =
        find(module, |opcode, operands| matches!((opcode, operands), (DECORATE, [_, BUILT_IN, SAMPLE_MASK])))?[0];
    let old_pointer = find(module, |opcode, operands| opcode == VARIABLE && operands[1] == mask)?[0];
    let &[_, storage, number] = find(module, |opcode, operands| opcode == TYPE_POINTER && operands[0] == old_pointer)?
    else {
        return None;
    };
    let [one, array, pointer] = [0, 1, 2].map(|offset| module[BOUND] + offset);
    let (mut words, mut next) = (module[..HEADER_WORDS].to_vec(), pointer + 1);
    let mut write = |opcode: u32, operands: &[u32]| {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(operands);
    };
    for instruction in instructions(module) {
        match instruction {
            (VARIABLE, &[_, id, ..]) if id == mask => {
                write(CONSTANT, &[number, one, 1]);
                write(TYPE_ARRAY, &[array, number, one]);
                write(TYPE_POINTER, &[pointer, storage, array]);
                write(VARIABLE, &[pointer, mask, storage]);
            }
            (STORE, &[to, value]) if to == mask => {
                write(COMPOSITE_CONSTRUCT, &[array, next, value]);
                write(STORE, &[mask, next]);
                next += 1;
            }
            (opcode, operands) => write(opcode, operands),
        }
    }
    words[BOUND] = next;
    Some(words)
}
