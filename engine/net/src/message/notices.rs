//! Game events that only need putting into words.

pub(super) fn words(event: u32) -> Option<&'static str> {
    Some(match event {
        0x02C9 => "This place is crowded, and a portal storm is brewing.",
        0x02CA => "A portal storm is about to break. Leave, or be swept away.",
        0x02CB => "A portal storm has swept you away.",
        0x02CC => "The portal storm has passed.",
        _ => return None,
    })
}
