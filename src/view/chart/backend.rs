//! Lets plotters draw `Shape`s, which the stylesheet colours by class.

use crate::view::{Rect, Shape};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, DrawingBackend, DrawingErrorKind,
};
use std::convert::Infallible;

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

/// Gives all that is drawn on it one class, and ignores plotters' own styles.
pub struct ShapeBackend<'a> {
    pub width: u32,
    pub height: u32,
    pub class: &'a str,
    pub shapes: &'a mut Vec<Shape>,
}

impl ShapeBackend<'_> {
    fn through(&self, tag: &'static str, points: impl IntoIterator<Item = BackendCoord>) -> Shape {
        let points: Vec<String> = points
            .into_iter()
            .map(|(x, y)| format!("{x},{y}"))
            .collect();
        Shape::new(tag, self.class).set("points", &points.join(" "))
    }
}

impl DrawingBackend for ShapeBackend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (self.width, self.height)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, _: BackendColor) -> Drawn {
        self.shapes
            .push(Shape::rect(self.class, Rect::new(x, y, 1, 1), 0));
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        _: &S,
    ) -> Drawn {
        self.shapes
            .push(self.through("polyline", points).set("fill", "none"));
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        points: I,
        _: &S,
    ) -> Drawn {
        self.shapes.push(self.through("polygon", points));
        Ok(())
    }
}
