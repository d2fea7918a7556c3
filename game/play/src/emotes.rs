//! The poses that words between stars strike, as in `*wave*`. All are among those that ACE passes on.

/// Its words, its whole motion command, and what others read after the player's name.
pub(crate) type Emote = (&'static str, u32, &'static str);

const EMOTES: [Emote; 65] = [
    ("wave|hello|hi|bye", 0x1300_0087, "waves."),
    ("wave high", 0x1300_008E, "waves high."),
    ("wave low", 0x1300_008F, "waves low."),
    ("waving", 0x4300_00F1, "keeps waving."),
    ("bow|bow deep", 0x4300_00EC, "bows deeply."),
    ("curtsey|curtsy", 0x4300_011A, "curtseys."),
    ("salute", 0x4300_00F3, "salutes."),
    ("kneel", 0x4300_00F7, "kneels."),
    ("cheer|yay|happy", 0x1300_004C, "cheers!"),
    ("clap|applause", 0x1300_007E, "claps."),
    ("clapping", 0x4300_00ED, "applauds."),
    ("laugh|haha|hehe", 0x1300_0080, "laughs."),
    ("lol|hearty laugh", 0x1300_0089, "laughs heartily."),
    ("mock|rofl", 0x1300_00CB, "points and laughs."),
    ("cry|sad", 0x1300_007F, "cries."),
    ("nod|yes|ok", 0x1300_0083, "nods."),
    ("no|shake head", 0x1300_0085, "shakes %p head."),
    ("shrug", 0x1300_0086, "shrugs."),
    ("beckon|come|come here", 0x1300_007A, "beckons."),
    ("shoo|go away", 0x1300_0095, "shoos you away."),
    ("kiss|blow kiss", 0x1300_007C, "blows a kiss."),
    ("be seeing you", 0x1300_007B, "will be seeing you."),
    ("shake fist", 0x1300_0079, "shakes %p fist."),
    ("cringe|cower", 0x1300_0091, "cringes."),
    ("plead|grovel|please", 0x4300_00F8, "pleads."),
    ("surrender", 0x4300_00FB, "surrenders."),
    ("point", 0x4300_00F0, "points."),
    ("point left", 0x1300_014C, "points left."),
    ("point right", 0x1300_014D, "points right."),
    ("point down", 0x1300_014E, "points down."),
    ("nudge left", 0x1300_014A, "nudges to the left."),
    ("nudge right", 0x1300_014B, "nudges to the right."),
    ("knock", 0x1300_014F, "knocks."),
    ("scan|scan horizon", 0x1300_0150, "scans the horizon."),
    ("dance|drudge dance", 0x4300_0144, "dances like a drudge."),
    ("dance step", 0x1300_0151, "dances a step."),
    ("teapot", 0x1300_00CC, "is a little teapot."),
    ("sit", 0x4300_013D, "sits down."),
    ("sit back", 0x4300_013F, "sits back."),
    ("sit cross legged", 0x4300_013E, "sits cross-legged."),
    ("have a seat", 0x4300_0148, "offers a seat."),
    ("lean", 0x4300_00F6, "leans."),
    ("slouch", 0x4300_00FA, "slouches."),
    ("at ease", 0x4300_0149, "stands at ease."),
    ("akimbo|heroic", 0x4300_00F2, "strikes a heroic pose."),
    ("cross arms", 0x4300_00EE, "crosses %p arms."),
    ("tap foot", 0x4300_00F5, "taps %p foot."),
    ("think|thinker", 0x4300_0147, "thinks."),
    ("read", 0x4300_0146, "reads."),
    ("meditate", 0x4300_011C, "meditates."),
    ("pray", 0x4300_00EB, "prays."),
    ("scratch head|huh", 0x1300_008B, "scratches %p head."),
    ("smack head|doh", 0x1300_008C, "smacks %p head."),
    ("yawn|stretch", 0x1300_0090, "yawns."),
    ("shiver|brr", 0x1300_0094, "shivers."),
    ("warm hands", 0x1300_0119, "warms %p hands."),
    ("winded", 0x4300_00FD, "is out of breath."),
    ("whoa|woah", 0x4300_00FC, "holds up %p hands."),
    ("talk to the hand", 0x4300_0142, "will not listen."),
    ("spit", 0x1300_0097, "spits."),
    ("eat", 0x1300_0081, "eats."),
    ("drink", 0x1300_0082, "drinks."),
    ("play dead|possum", 0x4300_0145, "plays dead."),
    ("snow angel", 0x4300_0118, "makes a snow angel."),
    ("afk|away", 0x4300_011B, "is away."),
];

/// The first in `line`, and the line without it.
pub(crate) fn find(line: &str) -> Option<(Emote, String)> {
    let letters = |text: &str| text.to_lowercase().replace([' ', '-'], "");
    let (before, (typed, after)) = line.split_once('*').and_then(|it| Some((it.0, it.1.split_once('*')?)))?;
    let typed = letters(typed);
    let is_meant = |word: String| typed == word || typed.strip_suffix('s') == Some(&word);
    let emote = EMOTES.into_iter().find(|emote| emote.0.split('|').map(letters).any(is_meant))?;
    Some((emote, format!("{} {}", before.trim(), after.trim()).trim().into()))
}

pub(crate) fn list() -> String {
    Vec::from_iter(EMOTES.iter().filter_map(|emote| emote.0.split('|').next()).map(|word| format!("*{word}*")))
        .join(" ")
}
