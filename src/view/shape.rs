//! A small SVG tree. The page turns it into elements and the export into text, so both show the same picture.

use std::rc::Rc;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shape {
    pub tag: &'static str,
    pub attributes: Vec<(&'static str, Rc<str>)>,
    pub text: String,
    pub children: Vec<Shape>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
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

    pub fn set(mut self, name: &'static str, value: &str) -> Self {
        self.attributes.push((name, value.into()));
        self
    }

    pub fn numbers(self, values: &[(&'static str, i32)]) -> Self {
        values.iter().fold(self, |shape, (name, value)| {
            shape.set(name, &value.to_string())
        })
    }

    pub fn with(mut self, child: Self) -> Self {
        self.children.push(child);
        self
    }

    pub fn saying(mut self, text: &str) -> Self {
        text.clone_into(&mut self.text);
        self
    }

    pub fn group(class: &str, children: Vec<Self>) -> Self {
        Self {
            children,
            ..Self::new("g", class)
        }
    }

    pub fn rect(
        class: &str,
        Rect {
            x,
            y,
            width,
            height,
        }: Rect,
        radius: i32,
    ) -> Self {
        Self::new("rect", class).numbers(&[
            ("x", x),
            ("y", y),
            ("width", width),
            ("height", height),
            ("rx", radius),
        ])
    }

    pub fn label(class: &str, x: i32, y: i32, text: &str) -> Self {
        Self::new("text", class)
            .numbers(&[("x", x), ("y", y)])
            .saying(text)
    }

    pub fn path(class: &str, outline: &str) -> Self {
        Self::new("path", class).set("d", outline)
    }

    pub fn write(&self, out: &mut String) {
        *out += &format!("<{}", self.tag);
        self.attributes
            .iter()
            .for_each(|(name, value)| *out += &format!(" {name}=\"{}\"", escaped(value)));
        *out += &format!(">{}", escaped(&self.text));
        self.children.iter().for_each(|child| child.write(out));
        *out += &format!("</{}>", self.tag);
    }
}

/// Text that stays text in XML or HTML.
pub fn escaped(text: &str) -> String {
    let is_forbidden =
        |c: char| c.is_control() && c != '\n' || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace(is_forbidden, " ")
}
