//! Every flag that some command takes.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Flag {
    /// Without its dashes.
    pub name: &'static str,
    pub(super) letter: Option<char>,
    pub(super) takes: Takes,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Takes {
    /// Nothing, or `=true` or `=false`.
    Bool,
    Value,
    /// A value only after `=`.
    OptionalValue,
}

impl Flag {
    const fn new(name: &'static str, takes: Takes) -> Self {
        Self {
            name,
            letter: None,
            takes,
        }
    }

    pub(super) const fn short(self, letter: char) -> Self {
        Self {
            letter: Some(letter),
            ..self
        }
    }

    pub(super) const fn long_only(self) -> Self {
        Self {
            letter: None,
            ..self
        }
    }
}

const fn switch(name: &'static str) -> Flag {
    Flag::new(name, Takes::Bool)
}

const fn valued(name: &'static str) -> Flag {
    Flag::new(name, Takes::Value)
}

const fn optional(name: &'static str) -> Flag {
    Flag::new(name, Takes::OptionalValue)
}

/// A command's own flags, and those that every command takes.
pub(super) fn with_common(own: &'static [Flag]) -> impl Iterator<Item = Flag> {
    own.iter().copied().chain([NAMESPACE, HELP])
}

/// `--filename`, `--selector` and so on, for help and completion.
pub(super) fn spellings(own: &'static [Flag]) -> Vec<String> {
    with_common(own)
        .map(|flag| format!("--{}", flag.name))
        .collect()
}

// Which objects.
pub const ALL: Flag = switch("all");
pub const ALL_NAMESPACES: Flag = switch("all-namespaces").short('A');
pub const FIELD_SELECTOR: Flag = valued("field-selector");
pub const FILENAME: Flag = valued("filename").short('f');
pub const FOR: Flag = valued("for");
pub const IGNORE_NOT_FOUND: Flag = switch("ignore-not-found");
pub const NAMESPACE: Flag = valued("namespace").short('n');
pub const SELECTOR: Flag = valued("selector").short('l');

// What to print.
pub const HELP: Flag = switch("help").short('h');
pub const LABEL_COLUMNS: Flag = valued("label-columns").short('L');
pub const NO_HEADERS: Flag = switch("no-headers");
pub const OUTPUT: Flag = valued("output").short('o');
pub const SHOW_EVENTS: Flag = switch("show-events");
pub const SHOW_LABELS: Flag = switch("show-labels");
pub const SORT_BY: Flag = valued("sort-by");
pub const TEMPLATE: Flag = valued("template");
pub const WATCH: Flag = switch("watch").short('w');

// Writing.
pub const CREATE_ANNOTATION: Flag = switch("create-annotation");
pub const CURRENT_REPLICAS: Flag = valued("current-replicas");
pub const DRY_RUN: Flag = optional("dry-run");
pub const OVERWRITE: Flag = switch("overwrite");
pub const PATCH: Flag = valued("patch").short('p');
pub const PATCH_FILE: Flag = valued("patch-file");
pub const RECORD: Flag = switch("record");
pub const REPLICAS: Flag = valued("replicas");
pub const SAVE_CONFIG: Flag = switch("save-config");
pub const TYPE: Flag = valued("type");

// Deleting, draining and waiting.
pub const CASCADE: Flag = optional("cascade");
pub const DELETE_EMPTYDIR_DATA: Flag = switch("delete-emptydir-data");
pub const DISABLE_EVICTION: Flag = switch("disable-eviction");
pub const FORCE: Flag = switch("force");
pub const GRACE_PERIOD: Flag = valued("grace-period");
pub const IGNORE_DAEMONSETS: Flag = switch("ignore-daemonsets");
pub const NOW: Flag = switch("now");
pub const TIMEOUT: Flag = valued("timeout");
pub const WAIT: Flag = switch("wait");

// Rollouts.
pub const REVISION: Flag = valued("revision");
pub const TO_REVISION: Flag = valued("to-revision");

// Containers and their logs.
pub const ALL_CONTAINERS: Flag = switch("all-containers");
pub const ALL_PODS: Flag = switch("all-pods");
pub const COMMAND: Flag = switch("command");
pub const CONTAINER: Flag = valued("container").short('c');
pub const CONTAINERS: Flag = valued("containers").short('c');
pub const ENV: Flag = valued("env");
pub const FOLLOW: Flag = switch("follow").short('f');
pub const IMAGE: Flag = valued("image");
pub const LIMITS: Flag = valued("limits");
pub const LIST: Flag = switch("list");
pub const PREFIX: Flag = switch("prefix");
pub const PREVIOUS: Flag = switch("previous").short('p');
pub const REQUESTS: Flag = valued("requests");
pub const TAIL: Flag = valued("tail");
pub const TIMESTAMPS: Flag = switch("timestamps");

// New objects.
pub const CPU: Flag = valued("cpu");
pub const CPU_PERCENT: Flag = valued("cpu-percent");
pub const FROM_LITERAL: Flag = valued("from-literal");
pub const HARD: Flag = valued("hard");
pub const LABELS: Flag = valued("labels").short('l');
pub const MAX: Flag = valued("max");
pub const MAX_UNAVAILABLE: Flag = valued("max-unavailable");
pub const MIN: Flag = valued("min");
pub const MIN_AVAILABLE: Flag = valued("min-available");
pub const NAME: Flag = valued("name");
pub const PORT: Flag = valued("port");
pub const PROTOCOL: Flag = valued("protocol");
pub const RESTART: Flag = valued("restart");
pub const TARGET_PORT: Flag = valued("target-port");

// kubectl itself.
pub const CLIENT: Flag = switch("client");
pub const CURRENT: Flag = switch("current");

// The text tools.
pub const AFTER_CONTEXT: Flag = valued("after-context").short('A');
pub const BEFORE_CONTEXT: Flag = valued("before-context").short('B');
pub const CONTEXT: Flag = valued("context").short('C');
pub const COUNT: Flag = switch("count").short('c');
pub const EXTENDED_REGEXP: Flag = switch("extended-regexp").short('E');
pub const FIXED_STRINGS: Flag = switch("fixed-strings").short('F');
pub const IGNORE_CASE: Flag = switch("ignore-case").short('i');
pub const INVERT_MATCH: Flag = switch("invert-match").short('v');
pub const LINES: Flag = valued("lines").short('n');
pub const WORD_REGEXP: Flag = switch("word-regexp").short('w');
/// `wc -l`, which unlike `head -n` takes no number.
pub const COUNT_LINES: Flag = switch("lines").short('l');
