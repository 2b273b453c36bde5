//! Reads an SVG chart back as a person would: the curve against the labels of the axes.

use roxmltree::{Document, Node};

use crate::Sandbox;

/// An SVG chart.
pub struct Drawing(pub String);

impl Drawing {
    #[track_caller]
    pub fn of(sandbox: &Sandbox, arguments: &str) -> Self {
        Self(sandbox.run(&format!("plot {arguments} -o -")).success().stdout)
    }

    pub fn each<T>(&self, class: &str, read: impl Fn(Node) -> T) -> Vec<T> {
        let document = Document::parse(&self.0).unwrap();
        document.descendants().filter(|it| it.attribute("class") == Some(class)).map(read).collect()
    }

    pub fn texts(&self, class: &str) -> Vec<String> {
        self.each(class, |node| node.text().unwrap().to_owned())
    }

    pub fn places(&self) -> Vec<(f64, f64)> {
        let points = self.each("curve", |node| node.attribute("points").unwrap().to_owned());
        let pairs = points[0].split(' ').map(|pair| pair.split_once(',').unwrap());
        pairs.map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).collect()
    }

    /// The curve in the terms that `value` gives to the labels.
    pub fn curve(&self, value: fn(&str) -> f64) -> Vec<(f64, f64)> {
        // A label's baseline is 5 below its tick.
        let [x, y] = [("x", 0.0), ("y", 5.0)].map(|(axis, drop)| {
            let mut ticks = self.each(&format!("{axis}-tick"), |node| {
                let at: f64 = node.attribute(axis).unwrap().parse().unwrap();
                (at - drop, value(node.text().unwrap()))
            });
            ticks.retain(|tick| tick.1.is_finite());
            let (first, last) = (ticks[0], ticks[ticks.len() - 1]);
            let slope = (last.1 - first.1) / (last.0 - first.0);
            let read = move |at: f64| first.1 + (at - first.0) * slope;
            for (at, value) in ticks {
                assert!((read(at) - value).abs() < slope.abs() / 10.0, "{axis} tick {value}");
            }
            read
        });
        self.places().into_iter().map(|place| (x(place.0), y(place.1))).collect()
    }

    pub fn whole_curve(&self) -> Vec<(u64, u64)> {
        let curve = self.curve(plain).into_iter();
        curve.map(|(x, y)| (x.round() as u64, y.round() as u64)).collect()
    }
}

pub fn plain(label: &str) -> f64 {
    label.replace(',', "").parse().unwrap()
}

/// The decimal logarithm of `1,000`, `10¹⁰⁰` or `2.5×10⁴⁰⁰`.
pub fn logarithm(label: &str) -> f64 {
    let raised = |character| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().position(|digit| digit == character);
    let exponent = label.chars().filter_map(raised).fold(0, |sum, digit| sum * 10 + digit);
    match label.split_once('×') {
        Some((factor, _)) => plain(factor).log10() + exponent as f64,
        None if label.is_ascii() => plain(label).log10(),
        None => exponent as f64,
    }
}
