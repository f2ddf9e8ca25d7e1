//! Draws that depend only on what they are for, so that an edit reshuffles nothing else.

/// The characters that Kubernetes uses in generated names.
const NAME_ALPHABET: &[u8] = b"bcdfghjklmnpqrstvwxz2456789";

/// Those of them that stand for the digits of a template's hash.
const HASH_ALPHABET: &[u8] = b"456789bcdf";

/// FNV-1a.
pub fn hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |state, byte| {
        (state ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

/// The SplitMix64 finaliser over two keys.
pub fn mix(seed: u64, key: u64) -> u64 {
    let mut state = seed.wrapping_add(key.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    state ^ (state >> 31)
}

/// How many suffixes of five characters there are.
const SUFFIXES: u64 = (NAME_ALPHABET.len() as u64).pow(5);
/// It shares no factor with `SUFFIXES`, so stepping by it visits each suffix once.
const SUFFIX_STRIDE: u64 = 8_868_113;

/// The end of a generated name: five characters, distinct for each `serial` under one `seed`.
pub fn name_suffix(seed: u64, serial: u32) -> String {
    let base = NAME_ALPHABET.len() as u64;
    let mut number = mix(seed, 0) % SUFFIXES + u64::from(serial) * SUFFIX_STRIDE;
    let mut suffix = String::with_capacity(5);
    for _ in 0..5 {
        suffix.push(NAME_ALPHABET[(number % base) as usize].into());
        number /= base;
    }
    suffix
}

/// Looks like a `pod-template-hash`.
pub fn template_hash(hash: u64) -> String {
    let digits = (mix(hash, 1) % 3_000_000_000 + 1_000_000_000).to_string();
    digits
        .bytes()
        .map(|digit| char::from(HASH_ALPHABET[usize::from(digit - b'0')]))
        .collect()
}

/// Whether [`template_hash`] could have given this word.
pub fn is_template_hash(word: &str) -> bool {
    word.len() == 10 && word.bytes().all(|byte| HASH_ALPHABET.contains(&byte))
}

/// Looks like a random UUID.
pub fn uid(key: u64) -> String {
    let hex = format!("{:016x}{:016x}", mix(key, 2), mix(key, 3));
    format!(
        "{}-{}-4{}-8{}-{}",
        &hex[..8],
        &hex[8..12],
        &hex[13..16],
        &hex[17..20],
        &hex[20..]
    )
}
