//! Simulated time, and the ways in which it is written.

pub type Millis = u64;
pub const SECOND: Millis = 1000;

/// For people: `5 s`, `20.5 s`, `10 min 1 s`.
pub fn spoken(time: Millis) -> String {
    let (seconds, tenths) = (time / SECOND, time % SECOND / 100);
    match seconds {
        0..120 if tenths > 0 => format!("{seconds}.{tenths} s"),
        0..120 => format!("{seconds} s"),
        120..7200 if seconds % 60 == 0 => format!("{} min", seconds / 60),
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
    let (minutes, hours) = (seconds / 60, seconds / 3600);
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
    let in_number = |c: char| c.is_ascii_digit() || c == '.';
    let (mut rest, mut total) = (text, None::<Millis>);
    while !rest.is_empty() {
        let (number, tail) = rest.split_at(rest.find(|c| !in_number(c)).unwrap_or(rest.len()));
        let (unit, tail) = tail.split_at(tail.find(in_number).unwrap_or(tail.len()));
        let scale = match unit {
            "ms" => 1.0,
            "" | "s" => 1e3,
            "m" => 6e4,
            "h" => 36e5,
            "d" => 864e5,
            _ => return None,
        };
        let part = (super::text::decimal(number)? * scale).round() as Millis;
        total = Some(total.unwrap_or(0).saturating_add(part));
        rest = tail;
    }
    total
}

/// Every cluster is born on Monday 1 September 2025, and the limit on simulated time keeps it in that month.
fn calendar(time: Millis) -> (u64, String) {
    let seconds = time / SECOND + 9 * 3600;
    (
        1 + seconds / 86_400,
        format!(
            "{:02}:{:02}:{:02}",
            seconds / 3600 % 24,
            seconds / 60 % 60,
            seconds % 60
        ),
    )
}

pub fn rfc3339(time: Millis) -> String {
    let (day, clock) = calendar(time);
    format!("2025-09-{day:02}T{clock}Z")
}

pub fn rfc1123(time: Millis) -> String {
    let (day, clock) = calendar(time);
    let weekday = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"][(day % 7) as usize];
    format!("{weekday}, {day:02} Sep 2025 {clock} +0000")
}
