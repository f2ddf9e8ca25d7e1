//! Simulated time, and the ways in which it is written.

/// A length of time, or a moment counted from the cluster's birth.
pub type Millis = u64;
pub const SECOND: Millis = 1000;

/// For people: `5 s`, `20.5 s`, `10 min 1 s`.
pub fn spoken(time: Millis) -> String {
    let seconds = time / SECOND;
    let tenths = time % SECOND / 100;
    match seconds {
        0..120 if tenths > 0 => format!("{seconds}.{tenths} s"),
        0..120 => format!("{seconds} s"),
        120..7200 if seconds.is_multiple_of(60) => format!("{} min", seconds / 60),
        120..7200 => format!("{} min {} s", seconds / 60, seconds % 60),
        _ => format!("{} h {} min", seconds / 3600, seconds % 3600 / 60),
    }
}

/// For a narrow column: `45 s`, `20:13`, `1:05:00`.
pub fn stamp(time: Millis) -> String {
    match time / SECOND {
        0..120 => spoken(time),
        seconds @ 120..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!(
            "{}:{:02}:{:02}",
            seconds / 3600,
            seconds / 60 % 60,
            seconds % 60
        ),
    }
}

/// Seconds as `sleep` takes them: `5`, `0.25`.
pub fn decimal_seconds(time: Millis) -> String {
    format!("{}.{:03}", time / SECOND, time % SECOND)
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
}

/// kubectl's AGE column.
pub fn age(time: Millis) -> String {
    let seconds = time / SECOND;
    let minutes = seconds / 60;
    let hours = seconds / 3600;
    let pair = |large: u64, unit: &str, small: u64, small_unit: &str| match small {
        0 => format!("{large}{unit}"),
        _ => format!("{large}{unit}{small}{small_unit}"),
    };

    match minutes {
        0..2 => format!("{seconds}s"),
        2..10 => pair(minutes, "m", seconds % 60, "s"),
        10..180 => format!("{minutes}m"),
        180..480 => pair(hours, "h", minutes % 60, "m"),
        480..2880 => format!("{hours}h"),
        _ => pair(hours / 24, "d", hours % 24, "h"),
    }
}

/// Go's notation, for the kubelet's messages: `40s`, `1m20s`, `5m0s`.
pub fn go_duration(time: Millis) -> String {
    let seconds = time / SECOND;
    if seconds < 60 {
        format!("{seconds}s")
    } else {
        format!("{}m{}s", seconds / 60, seconds % 60)
    }
}

/// Reads `90`, `1.5`, `30s`, `1m30s` or `500ms`. Values too large to hold saturate.
pub fn parse_duration(text: &str) -> Option<Millis> {
    if text.is_empty() {
        return None;
    }

    let in_number = |c: char| c.is_ascii_digit() || c == '.';
    let mut total: Millis = 0;
    let mut rest = text;
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(|c| !in_number(c)).unwrap_or(rest.len()));
        let (unit, tail) = tail.split_at(tail.find(in_number).unwrap_or(tail.len()));
        let part = super::text::decimal(number)? * unit_length(unit)? as f64;
        total = total.saturating_add(part.round() as Millis);
        rest = tail;
    }
    Some(total)
}

fn unit_length(unit: &str) -> Option<Millis> {
    match unit {
        "ms" => Some(1),
        "" | "s" => Some(SECOND),
        "m" => Some(60 * SECOND),
        "h" => Some(3600 * SECOND),
        "d" => Some(86_400 * SECOND),
        _ => None,
    }
}

/// Every cluster is born at 09:00 on Monday 1 September 2025, and the limit on simulated time keeps it in that month.
struct Date {
    day: u64,
    /// `09:00:00`.
    clock: String,
}

impl Date {
    fn at(time: Millis) -> Self {
        let seconds = time / SECOND + 9 * 3600;
        let minutes = seconds / 60;
        let hours = minutes / 60;
        Self {
            day: 1 + hours / 24,
            clock: format!("{:02}:{:02}:{:02}", hours % 24, minutes % 60, seconds % 60),
        }
    }
}

/// For objects: `2025-09-01T09:00:00Z`.
pub fn rfc3339(time: Millis) -> String {
    let Date { day, clock } = Date::at(time);
    format!("2025-09-{day:02}T{clock}Z")
}

/// For `kubectl describe`: `Mon, 01 Sep 2025 09:00:00 +0000`.
pub fn rfc1123(time: Millis) -> String {
    let Date { day, clock } = Date::at(time);
    let weekday = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"][(day % 7) as usize];
    format!("{weekday}, {day:02} Sep 2025 {clock} +0000")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_add_up_their_parts() {
        assert_eq!(parse_duration("1m30s"), Some(90_000));
        assert_eq!(parse_duration("1.5"), Some(1500));
        assert_eq!(parse_duration("1h500ms"), Some(3_600_500));
        for text in ["", "s", "-1", "1e3", "1w", "inf"] {
            assert_eq!(parse_duration(text), None, "{text}");
        }
    }
}
