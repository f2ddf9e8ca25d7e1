//! The text tools that tutorials pipe kubectl through.

use crate::kubectl::args::{self, Args, Role};
use crate::kubectl::{Call, Outcome};
use regex_lite::RegexBuilder;

pub const NAMES: &str = "echo cat ls head tail grep wc sort uniq awk true";

pub fn run(call: &mut Call, words: &[String]) -> Option<Outcome> {
    let (name, rest) = words.split_first()?;
    is_filter(name).then(|| {
        let lines = filter(call, name, rest)?;
        lines.iter().for_each(|line| call.out.say(line));
        Ok(())
    })
}

/// Whether a command is one of these tools.
pub fn is_filter(name: &str) -> bool {
    NAMES.split(' ').any(|known| known == name)
}

/// What each word after a tool's name is. `None` if the tool would refuse them.
pub fn roles(name: &str, words: &[String]) -> Option<Vec<Role>> {
    if ["true", "ls"].contains(&name) {
        return Some(vec![Role::Operand; words.len()]);
    }
    let roles = args::roles(&spelled_out(words), flags(name))?;
    Some(
        roles
            .into_iter()
            .zip(words)
            .map(|(role, word)| if is_count(word) { Role::Switch } else { role })
            .collect(),
    )
}

fn flags(name: &str) -> &'static str {
    match name {
        "head" | "tail" => "lines,n=",
        "grep" => {
            "after-context,A= before-context,B= context,C= ignore-case,i invert-match,v count,c extended-regexp,E fixed-strings,F word-regexp,w"
        }
        "wc" => "lines,l",
        "uniq" => "count,c",
        _ => "",
    }
}

fn is_count(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-') && word[1..].bytes().all(|byte| byte.is_ascii_digit())
}

/// `head -3` is `head -n 3`.
fn spelled_out(words: &[String]) -> Vec<String> {
    words
        .iter()
        .map(|word| {
            if is_count(word) {
                format!("--lines={}", &word[1..])
            } else {
                word.clone()
            }
        })
        .collect()
}

fn filter(call: &mut Call, name: &str, words: &[String]) -> Outcome<Vec<String>> {
    match name {
        "echo" => return Ok(vec![words.join(" ")]),
        "true" => return Ok(Vec::new()),
        "ls" => {
            return Ok(call
                .env
                .files
                .iter()
                .map(|(name, _)| name.clone())
                .collect());
        }
        _ => {}
    }

    let args = Args::parse(&spelled_out(words), flags(name))?;
    let (operand, files) = args
        .words
        .split_at(usize::from(name == "grep" || name == "awk").min(args.words.len()));
    let text = if files.is_empty() {
        std::mem::take(&mut call.stdin)
    } else {
        files
            .iter()
            .map(|file| call.read_file(file))
            .collect::<Outcome<_>>()?
    };
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let count = || {
        args.number("lines")
            .map(|count| usize::try_from(count.unwrap_or(10)).unwrap_or(0))
    };
    match name {
        "head" => lines.truncate(count()?),
        "tail"
            if args
                .value("lines")
                .is_some_and(|count| count.starts_with('+')) =>
        {
            drop(lines.drain(..count()?.saturating_sub(1).min(lines.len())))
        }
        "tail" => drop(lines.drain(..lines.len().saturating_sub(count()?))),
        "wc" if args.on("lines") => lines = vec![lines.len().to_string()],
        "wc" => return Err("wc is supported with -l only".to_owned()),
        "sort" => lines.sort_by(String::cmp),
        "uniq" if args.on("count") => {
            lines = lines
                .chunk_by(String::eq)
                .map(|run| format!("{:7} {}", run.len(), run[0]))
                .collect()
        }
        "uniq" => lines.dedup(),
        "awk" => {
            lines =
                awk(&operand.concat(), &lines).ok_or("awk is supported as '{print $1, $2}' only")?
        }
        "grep" => {
            lines = grep(
                call,
                &args,
                operand.first().ok_or("grep needs a pattern")?,
                &lines,
            )?
        }
        _ => {}
    }
    Ok(lines)
}

fn awk(program: &str, lines: &[String]) -> Option<Vec<String>> {
    let fields = program
        .trim()
        .strip_prefix('{')?
        .strip_suffix('}')?
        .trim()
        .strip_prefix("print")?
        .split(',');
    let fields: Vec<usize> = fields
        .map(|field| {
            field
                .trim()
                .strip_prefix('$')?
                .parse::<usize>()
                .ok()?
                .checked_sub(1)
        })
        .collect::<Option<_>>()?;
    let pick = |line: &String| {
        fields
            .iter()
            .map(|field| line.split_whitespace().nth(*field).unwrap_or_default())
            .collect::<Vec<_>>()
            .join(" ")
    };
    Some(lines.iter().map(pick).collect())
}

fn grep(call: &mut Call, args: &Args, pattern: &str, lines: &[String]) -> Outcome<Vec<String>> {
    let source = match () {
        _ if args.on("fixed-strings") => regex_lite::escape(pattern),
        _ if args.on("extended-regexp") => pattern.to_owned(),
        // In a basic expression these are literal unless escaped.
        _ => "|+?(){}".chars().fold(pattern.to_owned(), |text, c| {
            text.replace(c, &format!("\\{c}"))
                .replace(&format!("\\\\{c}"), &c.to_string())
        }),
    };
    let source = if args.on("word-regexp") {
        format!("\\b(?:{source})\\b")
    } else {
        source
    };
    let regex = RegexBuilder::new(&source)
        .case_insensitive(args.on("ignore-case"))
        .size_limit(100_000)
        .build();
    let regex = regex.map_err(|error| format!("grep: {error}"))?;
    let hits: Vec<usize> = (0..lines.len())
        .filter(|at| regex.is_match(&lines[*at]) != args.on("invert-match"))
        .collect();
    call.out.exit = u8::from(hits.is_empty());
    if args.on("count") {
        return Ok(vec![hits.len().to_string()]);
    }
    let around = |flag| {
        Ok::<_, String>(
            args.number(flag)?
                .or(args.number("context")?)
                .unwrap_or(0)
                .clamp(0, lines.len() as i64) as usize,
        )
    };
    let (before, after, mut shown, mut next) = (
        around("before-context")?,
        around("after-context")?,
        Vec::new(),
        0,
    );
    for hit in hits {
        let (from, to) = (
            hit.saturating_sub(before).max(next),
            (hit + after + 1).min(lines.len()),
        );
        shown.extend((from > next && next > 0 && before + after > 0).then(|| "--".to_owned()));
        shown.extend_from_slice(&lines[from..to]);
        next = to;
    }
    Ok(shown)
}
