//! Small helpers for sentences.

/// `1 pod`, `3 pods`.
pub fn count(number: u32, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", grouped(number.into()))
}

/// `1 is`, `3 are`.
pub fn are(number: u32) -> String {
    let verb = if number == 1 { "is" } else { "are" };
    format!("{} {verb}", grouped(number.into()))
}

/// `12,500`.
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// Reads `5`, `-0.5`, `.5` or `1e3`, but not `inf`, `NaN` or a number too large to hold.
pub fn decimal(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Cuts text to `width` characters, keeping its start.
pub fn clipped(text: &str, width: usize) -> String {
    if text.chars().count() <= width {
        return text.to_owned();
    }
    text.chars()
        .take(width.saturating_sub(1))
        .chain(['…'])
        .collect()
}

/// The candidate that `word` is most likely a misspelling of.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Clipped, since the cost of a comparison grows with the word.
    let word = clipped(word, 60).to_ascii_lowercase();
    let most_slips = 1 + word.len() / 6;
    let slips = |candidate: &str| strsim::osa_distance(&word, &candidate.to_ascii_lowercase());

    let scored = candidates
        .into_iter()
        .map(|candidate| (slips(candidate), candidate));
    let (fewest_slips, candidate) = scored.min()?;
    (fewest_slips <= most_slips).then_some(candidate)
}
