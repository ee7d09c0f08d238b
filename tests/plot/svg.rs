//! Reads a picture as a person would: marks against the labels of the ticks.

use foldwise::plot::Picture;
use foldwise::prelude::*;

pub const BLUE: &str = "#0072B2";
pub const ORANGE: &str = "#E69F00";
pub const VERMILION: &str = "#D55E00";
pub const GREY: &str = "#8C8C8C";

pub type Point = (f64, f64);

#[derive(Debug)]
pub struct Element {
    tag: String,
    pub text: String,
}

impl Element {
    pub fn get(&self, attribute: &str) -> &str {
        self.tag.split_once(&format!(" {attribute}=\"")).map_or("", |(_, rest)| rest.split('"').next().unwrap())
    }

    pub fn number(&self, attribute: &str) -> f64 {
        self.get(attribute).parse().unwrap()
    }

    /// A line's or an outline's points, or else the one place of a dot or a text.
    pub fn points(&self) -> Vec<Point> {
        let pair = |pair: &str| pair.split_once(',').map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).unwrap();
        match self.tag.split(' ').next().unwrap() {
            "circle" => vec![(self.number("cx"), self.number("cy"))],
            "text" | "rect" => vec![(self.number("x"), self.number("y"))],
            _ => self.get("points").split_whitespace().map(pair).collect(),
        }
    }
}

pub struct Svg {
    elements: Vec<Element>,
    pub bytes: usize,
}

impl Svg {
    /// Also checks what holds for every picture.
    #[track_caller]
    pub fn of(picture: Result<Picture>) -> Self {
        let text = picture.unwrap().to_string();
        let entities = [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&amp;", "&")];
        let element = |piece: &str| {
            let (tag, text) = piece.split_once('>').unwrap();
            let text = entities.iter().fold(text.trim().to_owned(), |text, (from, to)| text.replace(from, to));
            Element { tag: tag.into(), text }
        };
        let elements: Vec<Element> = text.split('<').skip(1).map(element).collect();
        let (width, height) = (elements[0].number("width"), elements[0].number("height"));
        assert!(width.max(height) < 2_500.0 && text.len() < 2_000_000);
        assert_eq!((elements[1].get("fill"), elements[1].number("width")), ("#FFFFFF", width));
        assert!(!text.contains("NaN") && !text.contains(|letter: char| letter.is_control() && letter != '\n'));
        for (x, y) in elements.iter().flat_map(Element::points) {
            assert!((1.0..width).contains(&x) && (1.0..height).contains(&y) || (x, y) == (0.0, 0.0), "{x}, {y}");
        }
        Self { elements, bytes: text.len() }
    }

    pub fn has(&self, text: &str) -> bool {
        self.elements.iter().any(|element| element.text == text)
    }

    #[track_caller]
    pub fn assert_has(&self, texts: &[&str]) {
        texts.iter().for_each(|text| assert!(self.has(text), "{text:?} is not in {:?}", self.texts()));
    }

    pub fn texts(&self) -> Vec<&str> {
        self.elements.iter().map(|element| element.text.as_str()).filter(|text| !text.is_empty()).collect()
    }

    /// The two axis lines: the long paths of two points that come first.
    fn axes(&self) -> impl Iterator<Item = (usize, Vec<Point>)> {
        let is_long = |ends: &[Point]| (ends[0].0 - ends[1].0).abs() + (ends[0].1 - ends[1].1).abs() > 30.0;
        let paths = self.elements.iter().map(Element::points).enumerate();
        paths.filter(move |(_, points)| points.len() == 2 && is_long(points)).take(2)
    }

    /// The elements of this kind and colour between the axes.
    pub fn marks(&self, kind: &str, colour: &str) -> Vec<&Element> {
        let ends: Vec<Point> = self.axes().flat_map(|axis| axis.1).collect();
        let inside = |&(x, y): &Point| {
            ends.iter().any(|end| end.0 < x)
                && ends.iter().any(|end| end.0 >= x)
                && ends.iter().any(|end| end.1 <= y)
                && ends.iter().any(|end| end.1 > y)
        };
        let wanted = |element: &&Element| {
            element.tag.starts_with(kind) && [element.get("fill"), element.get("stroke"), ""].contains(&colour)
        };
        self.elements.iter().filter(wanted).filter(|element| element.points().iter().all(inside)).collect()
    }

    fn ticks(&self, anchor: &str, shift: &str) -> Vec<(&str, Point)> {
        let is_tick = |element: &&Element| {
            element.get("text-anchor") == anchor && element.get("dy") == shift && element.get("transform").is_empty()
        };
        self.elements.iter().filter(is_tick).map(|element| (element.text.as_str(), element.points()[0])).collect()
    }

    /// The labels along the foot, and their pixels.
    pub fn x_ticks(&self) -> Vec<(&str, f64)> {
        self.ticks("middle", "0.76em").into_iter().map(|(label, at)| (label, at.0)).collect()
    }

    pub fn y_ticks(&self) -> Vec<(&str, f64)> {
        let left = self.axes().flat_map(|axis| axis.1).map(|end| end.0).fold(f64::MAX, f64::min);
        let ticks = self.ticks("end", "0.5ex").into_iter().filter(|(_, at)| at.0 < left);
        ticks.map(|(label, at)| (label, at.1)).collect()
    }

    /// The text and the colour of the tile at these two names.
    pub fn tile(&self, column: &str, row: &str) -> Option<(&str, &str)> {
        let (x, y) = (named(&self.x_ticks(), column), named(&self.y_ticks(), row));
        let covers = |tile: &&Element| {
            (0.0..tile.number("width")).contains(&(x - tile.number("x")))
                && (0.0..tile.number("height")).contains(&(y - tile.number("y")))
        };
        let tile = self.marks("rect", "").into_iter().find(covers)?;
        let text = self.marks("text", "").into_iter().find(|text| text.points() == [(x, y)]);
        Some((text.map_or("", |text| &text.text), tile.get("fill")))
    }

    /// The marks lie within two pixels of these values, on two numeric axes.
    #[track_caller]
    pub fn assert_at(&self, marks: &[&Element], expected: &[Point]) {
        let (x, y) = (self.x_ticks(), self.y_ticks());
        assert_near(marks, &expected.iter().map(|at| (pixel(&x, at.0), pixel(&y, at.1))).collect::<Vec<_>>());
    }
}

#[track_caller]
pub fn assert_near(marks: &[&Element], pixels: &[Point]) {
    let points: Vec<Point> = marks.iter().flat_map(|mark| mark.points()).collect();
    let near = |(one, other): (&Point, &Point)| (one.0 - other.0).abs().max((one.1 - other.1).abs()) <= 2.0;
    assert!(points.len() == pixels.len() && points.iter().zip(pixels).all(near), "{points:?} are not {pixels:?}");
}

#[track_caller]
pub fn named(ticks: &[(&str, f64)], name: &str) -> f64 {
    ticks.iter().find(|tick| tick.0 == name).unwrap_or_else(|| panic!("{name} is not in {ticks:?}")).1
}

/// Where a value lies on a linear axis, going by its first and last ticks.
pub fn pixel(ticks: &[(&str, f64)], value: f64) -> f64 {
    let [first, last] = [ticks[0], ticks[ticks.len() - 1]].map(|(label, at)| (label.parse::<f64>().unwrap(), at));
    first.1 + (value - first.0) / (last.0 - first.0) * (last.1 - first.1)
}

pub fn labels<'a>(ticks: &[(&'a str, f64)]) -> Vec<&'a str> {
    ticks.iter().map(|tick| tick.0).collect()
}
