//! The allow-list for one command's words. The operands of a verb and the value of a flag that are not listed here
//! are free text.

use super::script::{Holes, Rewriter};
use super::stand_ins::{is_hole, is_stand_in};
use super::{manifest, template};
use crate::api::allowed::Place;
use crate::api::{Json, Kind, Selector};
use crate::kubectl::shell::{self, Part, filters::Filter};
use crate::kubectl::{FULL, Operands, Role, roles};
use crate::yaml;

/// What a word holds, which decides how much of it stays.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    /// Names, images or enums.
    Names,
    /// Those, or `key=value` pairs of them.
    Pairs,
    Number,
    Selector,
    File,
    /// `NAME=value`, of which the value is free text.
    Setting,
    Annotation,
    /// An output format or a condition, either of which may hold a template.
    Format,
    Template,
    Path,
    Patch,
    PatchFile,
    /// Something to look for in kubectl's output.
    Phrase,
    Free,
}

fn flag_holds(flag: &str) -> Holds {
    match flag {
        "namespace" | "name" | "image" | "container" | "containers" | "type" | "protocol"
        | "restart" | "cascade" | "dry-run" | "target-port" | "label-columns" => Holds::Names,
        "labels" | "hard" | "requests" | "limits" | "field-selector" => Holds::Pairs,
        "replicas" | "current-replicas" | "revision" | "to-revision" | "grace-period"
        | "timeout" | "port" | "min" | "max" | "cpu" | "cpu-percent" | "min-available"
        | "max-unavailable" | "tail" | "lines" | "context" | "after-context" | "before-context" => {
            Holds::Number
        }
        "selector" => Holds::Selector,
        "filename" => Holds::File,
        "env" | "from-literal" => Holds::Setting,
        "output" | "for" => Holds::Format,
        "template" => Holds::Template,
        "sort-by" => Holds::Path,
        "patch" => Holds::Patch,
        "patch-file" => Holds::PatchFile,
        _ => Holds::Free,
    }
}

/// `index` counts the command's operands from 0.
fn operand_holds(operands: Operands, index: usize, word: &str) -> Holds {
    let is_change = word.contains('=') || word.ends_with('-');
    match operands {
        Operands::Names => Holds::Names,
        Operands::NamesThenPairs => Holds::Pairs,
        Operands::NamesThenVariables if is_change => Holds::Setting,
        Operands::NamesThenAnnotations if is_change => Holds::Annotation,
        // A value that lost its `=` or its quotes looks like a further name.
        Operands::NamesThenVariables | Operands::NamesThenAnnotations if index > 0 => Holds::Phrase,
        Operands::NamesThenVariables | Operands::NamesThenAnnotations => Holds::Names,
        Operands::PatternThenFiles if index == 0 => Holds::Phrase,
        Operands::PatternThenFiles | Operands::Files => Holds::File,
        Operands::Text => Holds::Free,
    }
}

/// Whether text has only letters, digits, holes and these marks. An earlier stand-in is never taken for a name.
fn is_made_of(text: &str, marks: &str) -> bool {
    !is_stand_in(text)
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || is_hole(c) || marks.contains(c))
}

impl Rewriter<'_> {
    /// A command's shareable words. One that is not supported becomes a stand-in, which is not supported either.
    pub fn command_words(
        &mut self,
        mut words: Vec<String>,
        content: Place,
        holes: &Holes,
    ) -> Vec<String> {
        let Some(first) = words.first().cloned() else {
            return vec!["true".to_owned()];
        };
        let verb = FULL.find(&mut words);
        let name = verb.map_or(first.as_str(), |verb| verb.name);
        let (called, rest) = words.split_at(verb.map_or(1, |verb| verb.length()));

        let (found, operands) = match verb {
            Some(verb) => (roles(rest, verb.flags), verb.operands),
            None if name == "echo" => {
                return [called, self.echoed(rest, content).as_slice()].concat();
            }
            None if name == "sleep" => {
                let spans: Vec<String> = rest
                    .iter()
                    .map(|word| self.value(word, Holds::Number))
                    .collect();
                return [called, &spans].concat();
            }
            None if let Some(filter) = Filter::named(name) => {
                (filter.roles(rest), filter.operands())
            }
            None if ["kubectl", "k", "sim"].contains(&name) && !rest.is_empty() => {
                return vec![called[0].clone(), self.stand_ins.stand_in(&rest.join(" "))];
            }
            None => return vec![self.stand_ins.stand_in(&words.join(" "))],
        };

        let arguments = match found {
            Some(roles) => self.arguments(operands, rest, &roles, holes),
            None => vec![format!("--{}", self.stand_ins.stand_in(&rest.join(" ")))],
        };
        [called, &arguments].concat()
    }

    /// A name that a file could have. A URL can hold credentials, so it is not one.
    pub fn file_name(&mut self, name: &str) -> String {
        let files = &self.scenario.files;
        if is_made_of(name, "-_./,") || files.contains_key(name.trim_start_matches("./")) {
            self.stand_ins.keep(name)
        } else {
            self.stand_ins.text(name)
        }
    }

    fn arguments(
        &mut self,
        operands: Operands,
        words: &[String],
        roles: &[Role],
        holes: &Holes,
    ) -> Vec<String> {
        let mut shared = Vec::new();
        let mut index = 0;
        for (word, role) in words.iter().zip(roles) {
            shared.push(match *role {
                Role::Switch => word.clone(),
                Role::Trailing => self.stand_ins.text(word),
                Role::Operand => {
                    let holds = operand_holds(operands, index, word);
                    index += 1;
                    self.value(word, holds)
                }
                Role::Value { flag, start } => {
                    let (written, value) = word.split_at(start);
                    let value = match flag_holds(flag) {
                        Holds::Patch => self.patch(value, self.patched(words, roles), holes),
                        Holds::PatchFile => self.patch_file(value, self.patched(words, roles)),
                        holds => self.value(value, holds),
                    };
                    [written, &value].concat()
                }
            });
        }
        shared
    }

    fn value(&mut self, text: &str, holds: Holds) -> String {
        let is_number = text.len() <= 16
            && is_made_of(text, "+-.%")
            && text
                .trim_start_matches(['+', '-', '.'])
                .starts_with(|c: char| c.is_ascii_digit() || is_hole(c));
        let is_url = text.contains("://");

        match holds {
            Holds::Names if is_made_of(text, "-_./:@,*") && !is_url => self.stand_ins.keep(text),
            Holds::Pairs if is_made_of(text, "-_./:@,*+=!") && !is_url => self.stand_ins.keep(text),
            Holds::Number if is_number => text.to_owned(),
            Holds::Selector
                if !is_stand_in(text) && Selector::parse(&text.replace(is_hole, "x")).is_ok() =>
            {
                self.stand_ins.keep(text)
            }
            Holds::File => self.file_name(text),
            Holds::Setting => self.setting(text),
            Holds::Annotation => self.annotation(text),
            Holds::Format => self.format(text),
            Holds::Template => template::rewrite(self.stand_ins, text),
            Holds::Path => template::code(self.stand_ins, text),
            Holds::Phrase => self.stand_ins.phrase(text),
            Holds::Pairs | Holds::Selector if let Some((key, value)) = text.split_once('=') => {
                // A stand-in alone would be a valid name. With a space it is refused, as the text was.
                format!(
                    "{}={} ?",
                    self.value(key, Holds::Names),
                    self.stand_ins.text(value.trim_end_matches(" ?"))
                )
            }
            _ => self.stand_ins.text(text),
        }
    }

    fn setting(&mut self, text: &str) -> String {
        let mut name = |name: &str| {
            if is_made_of(name, "-_.") {
                self.stand_ins.keep(name)
            } else {
                self.stand_ins.text(name)
            }
        };
        match (text.split_once('='), text.strip_suffix('-')) {
            (Some((key, value)), _) => format!("{}={}", name(key), self.stand_ins.text(value)),
            (None, Some(removed)) => name(removed) + "-",
            (None, None) => self.stand_ins.text(text),
        }
    }

    fn annotation(&mut self, text: &str) -> String {
        let place = Place::ANNOTATIONS;
        let Some((key, value)) = text.split_once('=') else {
            return manifest::key(
                self.stand_ins,
                text.strip_suffix('-').unwrap_or(text),
                place,
            ) + "-";
        };
        let shared_key = manifest::key(self.stand_ins, key, place);
        format!(
            "{shared_key}={}",
            manifest::string(self.stand_ins, value, place.field(key))
        )
    }

    fn format(&mut self, text: &str) -> String {
        match text.split_once('=') {
            Some((name @ ("jsonpath" | "go-template" | "template"), body)) => {
                format!("{name}={}", template::rewrite(self.stand_ins, body))
            }
            Some((name @ "custom-columns", body)) => {
                format!("{name}={}", template::code(self.stand_ins, body))
            }
            Some(("condition", _)) if is_made_of(text, "-./=") => self.stand_ins.keep(text),
            _ => self.value(text, Holds::Names),
        }
    }

    fn echoed(&mut self, words: &[String], content: Place) -> Option<String> {
        let text = Some(words.join(" ")).filter(|text| !text.is_empty())?;
        let documents = yaml::documents(&text);
        let is_yaml = documents
            .iter()
            .any(|document| document.root.as_ref().is_ok_and(|root| root.depth > 0));
        Some(if is_yaml {
            self.yaml_word(&text, content)
        } else {
            self.stand_ins.text(&text)
        })
    }

    fn yaml_word(&mut self, text: &str, place: Place) -> String {
        let shared = manifest::rewrite(self.stand_ins, text, place);
        if text.ends_with('\n') {
            shared
        } else {
            shared.trim_end_matches('\n').to_owned()
        }
    }

    fn patch(&mut self, text: &str, root: Place, holes: &Holes) -> String {
        // `-p "$(cat FILE)"` makes that file a patch.
        if let Some(Part::Output { pipeline, .. }) =
            text.chars().next().and_then(|hole| holes.get(hole))
            && let Some([name, file]) = pipeline.first().map(|command| command.words.as_slice())
            && shell::literal(name) == Some("cat")
            && let Some(file) = shell::literal(file)
        {
            self.patch_files
                .insert(file.trim_start_matches("./").to_owned(), root);
        }
        self.yaml_word(text, root)
    }

    fn patch_file(&mut self, name: &str, root: Place) -> String {
        self.patch_files.insert(name.to_owned(), root);
        self.file_name(name)
    }

    /// The root of the object that a `kubectl patch` names.
    fn patched(&self, words: &[String], roles: &[Role]) -> Place {
        let place = |(word, role): (&String, &Role)| match *role {
            Role::Operand => {
                let kind =
                    Kind::find(&|kind| kind.answers_to(word.split('/').next().unwrap_or_default()));
                kind.map(|kind| Place::of_kind(&kind.name))
            }
            Role::Value {
                flag: "filename",
                start,
            } => {
                let item = self
                    .scenario
                    .files
                    .get(word[start..].trim_start_matches("./"))?
                    .items()
                    .next()?;
                Some(Place::of_object(
                    item.doc.text("apiVersion"),
                    item.doc.text("kind"),
                ))
            }
            _ => None,
        };
        let names_the_kind = |(_, role): &(&String, &Role)| {
            matches!(
                role,
                Role::Operand
                    | Role::Value {
                        flag: "filename",
                        ..
                    }
            )
        };
        words
            .iter()
            .zip(roles)
            .find(names_the_kind)
            .and_then(place)
            .unwrap_or(Place::INERT)
    }
}
