//! Small helpers for sentences.

/// `1 pod`, `3 pods`.
pub fn count(number: u32, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(number.into()),
        if number == 1 { "" } else { "s" }
    )
}

/// `1 is`, `3 are`.
pub fn are(number: u32) -> String {
    format!(
        "{} {}",
        grouped(number.into()),
        if number == 1 { "is" } else { "are" }
    )
}

/// `12,500`.
pub fn grouped(number: u64) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

/// Reads `5`, `-0.5`, `.5` or `1e3`. Through serde_json, as `str::parse` would add 12 kB of tables to the download.
pub fn decimal(text: &str) -> Option<f64> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let all = [whole, fraction].concat();
    if all.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) || exponent.ends_with(' ') {
        return None;
    }
    let whole = Some(whole.trim_start_matches('0'))
        .filter(|whole| !whole.is_empty())
        .unwrap_or("0");
    let magnitude =
        serde_json::from_str::<serde_json::Value>(&format!("{whole}.{fraction}0e{exponent}"))
            .ok()?
            .as_f64()?;
    Some(if text.starts_with('-') {
        -magnitude
    } else {
        magnitude
    })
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
pub fn nearest<'a>(word: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = clipped(word, 60).to_ascii_lowercase();
    let scored = candidates.map(|candidate| {
        (
            strsim::osa_distance(&word, &candidate.to_ascii_lowercase()),
            candidate,
        )
    });
    scored
        .filter(|(distance, _)| *distance <= 1 + word.len() / 6)
        .min()
        .map(|(_, candidate)| candidate)
}
