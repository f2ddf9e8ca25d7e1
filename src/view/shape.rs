//! A small SVG tree. The page turns it into elements and the export into text, so both show the same picture.

use std::rc::Rc;

/// An SVG element. Its looks come from its class, in `www/styles/stage.css`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub tag: &'static str,
    /// Tells it from its siblings from one frame to the next, so that the page keeps its element and its focus.
    pub key: Option<Rc<str>>,
    pub attributes: Vec<(&'static str, Rc<str>)>,
    /// Comes before the children.
    pub text: String,
    pub children: Vec<Shape>,
}

/// In pixels, from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    /// At least a pixel each way, however little room there is.
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self {
            x,
            y,
            width: width.max(1),
            height: height.max(1),
        }
    }

    pub fn right(self) -> i32 {
        self.x + self.width
    }

    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    /// Halfway between left and right.
    pub fn middle(self) -> i32 {
        self.x + self.width / 2
    }

    pub fn contains(self, x: i32, y: i32) -> bool {
        (self.x..self.right()).contains(&x) && (self.y..self.bottom()).contains(&y)
    }
}

impl Shape {
    pub fn new(tag: &'static str, class: &str) -> Self {
        let shape = Self {
            tag,
            ..Self::default()
        };
        if class.is_empty() {
            shape
        } else {
            shape.set("class", class)
        }
    }

    pub fn group(class: &str, children: Vec<Self>) -> Self {
        Self {
            children,
            ..Self::new("g", class)
        }
    }

    pub fn rect(class: &str, rect: Rect, radius: i32) -> Self {
        Self::new("rect", class)
            .number("x", rect.x)
            .number("y", rect.y)
            .number("width", rect.width)
            .number("height", rect.height)
            .number("rx", radius)
    }

    pub fn circle(class: &str, x: i32, y: i32, radius: i32) -> Self {
        Self::new("circle", class)
            .number("cx", x)
            .number("cy", y)
            .number("r", radius)
    }

    /// Text whose baseline is at `y`.
    pub fn label(class: &str, x: i32, y: i32, text: &str) -> Self {
        Self::new("text", class)
            .number("x", x)
            .number("y", y)
            .with_text(text)
    }

    pub fn path(class: &str, outline: &str) -> Self {
        Self::new("path", class).set("d", outline)
    }

    /// Adds an attribute that it does not have yet.
    pub fn set(mut self, name: &'static str, value: &str) -> Self {
        debug_assert!(self.attribute(name).is_none(), "{name} is set twice");
        self.attributes.push((name, value.into()));
        self
    }

    pub fn number(self, name: &'static str, value: i32) -> Self {
        self.set(name, &value.to_string())
    }

    pub fn translated(self, x: i32, y: i32) -> Self {
        self.set("transform", &format!("translate({x} {y})"))
    }

    /// Lets the keyboard reach it, and names it for a screen reader.
    pub fn button(self, label: &str) -> Self {
        self.set("role", "button")
            .set("tabindex", "0")
            .set("aria-label", label)
    }

    pub fn with_key(mut self, key: &str) -> Self {
        self.key = Some(key.into());
        self
    }

    pub fn with_text(mut self, text: &str) -> Self {
        text.clone_into(&mut self.text);
        self
    }

    pub fn with(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(known, _)| *known == name)?;
        Some(value)
    }

    /// Appends it as XML.
    pub fn write(&self, out: &mut String) {
        out.extend(["<", self.tag]);
        for (name, value) in &self.attributes {
            out.extend([" ", name, "=\"", &escaped(value), "\""]);
        }
        out.extend([">", &escaped(&self.text)]);

        for child in &self.children {
            child.write(out);
        }
        out.extend(["</", self.tag, ">"]);
    }
}

/// Text that stays text in XML or HTML.
pub fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\n' => out.push('\n'),
            // XML has no way to write these.
            '\u{fffe}' | '\u{ffff}' => out.push(' '),
            _ if character.is_control() => out.push(' '),
            _ => out.push(character),
        }
    }
    out
}
