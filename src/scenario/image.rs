//! Naming the next version of an image.

/// The same image with its tag moved on: `web:v1` gives `web:v2`. A digest is dropped.
pub fn retagged(image: &str) -> String {
    let image = image.split('@').next().unwrap_or_default();
    // A colon before a slash belongs to a registry's port.
    let (name, tag) = image
        .rsplit_once(':')
        .filter(|(_, tag)| !tag.contains('/'))
        .unwrap_or((image, "latest"));

    let (version, suffix) = tag.split_at(tag.find('-').unwrap_or(tag.len()));
    let stem = version.trim_end_matches(|c: char| c.is_ascii_digit());
    match version[stem.len()..].parse::<u32>() {
        Ok(number) => format!("{name}:{stem}{}{suffix}", u64::from(number) + 1),
        Err(_) if tag == "latest" => format!("{name}:v2"),
        Err(_) => format!("{name}:{tag}.2"),
    }
}
