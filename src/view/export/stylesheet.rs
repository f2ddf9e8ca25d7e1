//! The stage's stylesheet with the theme's variables filled in, as slide programs know none.

const THEME: &str = include_str!("../../../www/styles/theme.css");
const STAGE: &str = include_str!("../../../www/styles/stage.css");

#[derive(Clone, Copy)]
enum Scheme {
    Light,
    Dark,
}

pub fn for_export() -> String {
    let theme = compact(THEME);
    let rules = compact(STAGE);
    let light = resolved(&rules, &theme, Scheme::Light);
    let dark = resolved(&rules, &theme, Scheme::Dark);
    format!("{light}\n@media (prefers-color-scheme: dark) {{{dark}}}")
}

/// One line without comments, which is the same wherever a formatter has broken the lines.
fn compact(css: &str) -> String {
    let mut code = String::new();
    let mut rest = css;
    while let Some((before, comment)) = rest.split_once("/*") {
        code.push_str(before);
        rest = comment.split_once("*/").map_or("", |(_, after)| after);
    }
    code.push_str(rest);

    let words: Vec<&str> = code.split_whitespace().collect();
    words.join(" ").replace("( ", "(").replace(" )", ")")
}

/// Both `rules` and `theme` are compact.
fn resolved(rules: &str, theme: &str, scheme: Scheme) -> String {
    let mut rules = rules.to_owned();
    for declaration in theme.split(['{', ';', '}']) {
        if let Some((name, value)) = declaration.trim().split_once(':')
            && name.starts_with("--")
        {
            rules = rules.replace(&format!("var({name})"), plain_value(value, scheme));
        }
    }
    rules
}

/// Takes the fallback of a `var()`, as no host page sets anything here, and one side of a `light-dark()`.
fn plain_value(value: &str, scheme: Scheme) -> &str {
    let value = value.trim();
    if let Some((_, fallback)) = arguments(value, "var") {
        return plain_value(fallback, scheme);
    }
    match (arguments(value, "light-dark"), scheme) {
        (Some((light, _)), Scheme::Light) => plain_value(light, scheme),
        (Some((_, dark)), Scheme::Dark) => plain_value(dark, scheme),
        (None, _) => value,
    }
}

/// The first argument of a call of `function`, and all the rest.
fn arguments<'a>(value: &'a str, function: &str) -> Option<(&'a str, &'a str)> {
    let inside = value
        .strip_prefix(function)?
        .strip_prefix('(')?
        .strip_suffix(')')?;
    let mut depth = 0;
    for (at, character) in inside.char_indices() {
        match character {
            '(' => depth += 1,
            ')' => depth -= 1,
            ',' if depth == 0 => return Some((&inside[..at], &inside[at + 1..])),
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_theme_is_read_however_it_is_laid_out() {
        let on_one_line =
            r#"a{--ink:var(--x,light-dark(rgb(1, 2, 3),#fff));--font:var(--y,A, "B C")}"#;
        let broken_up = r#"
            /* A comment; with --ink: red; in it. */
            a {
              --ink: var(
                --x,
                light-dark(rgb(1, 2, 3), #fff)
              );
              --font:
                var(--y, A,
                "B C");
            }"#;

        let rules = "var(--ink) var(--font)";
        for theme in [on_one_line, broken_up].map(compact) {
            assert_eq!(
                resolved(rules, &theme, Scheme::Light),
                r#"rgb(1, 2, 3) A, "B C""#
            );
            assert_eq!(resolved(rules, &theme, Scheme::Dark), r#"#fff A, "B C""#);
        }
    }

    #[test]
    fn the_exported_stylesheet_needs_no_variables() {
        let css = for_export();
        assert!(
            !css.contains("var(") && !css.contains("light-dark("),
            "{css}"
        );
        assert!(css.contains(".drawing text { fill: #"), "{css}");
    }
}
