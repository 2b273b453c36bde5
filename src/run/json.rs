//! The serialised form of a summary. Scripts rely on these keys, so they are spelt out here and do
//! not follow the names of fields.

use std::fmt::Display;
use std::time::Duration;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::summary::{Sample, Summary};
use crate::Rect;

/// Serialises as the text that it displays as.
struct Text<'a>(&'a dyn Display);

impl Serialize for Text<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self.0)
    }
}

/// `x`, `y`, `width` and `height`, as decimal strings.
impl Serialize for Rect {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Rect", 4)?;
        object.serialize_field("x", &Text(&self.x))?;
        object.serialize_field("y", &Text(&self.y))?;
        object.serialize_field("width", &Text(&self.width))?;
        object.serialize_field("height", &Text(&self.height))?;
        object.end()
    }
}

impl Serialize for Sample {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Sample", 3)?;
        add_sample(&mut object, self)?;
        object.end()
    }
}

fn add_sample<O: SerializeStruct>(object: &mut O, sample: &Sample) -> Result<(), O::Error> {
    object.serialize_field("generation", &Text(&sample.generation))?;
    object.serialize_field("population", &Text(&sample.population))?;
    object.serialize_field("bounding_box", &sample.bounding_box)
}

impl Serialize for Summary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object =
            serializer.serialize_struct("Summary", 7 + usize::from(self.until_met.is_some()))?;
        object.serialize_field("rule", &Text(&self.rule))?;
        add_sample(&mut object, &self.sample)?;
        object.serialize_field("digest", &Text(&self.digest))?;
        object.serialize_field("stopped", &self.stopped)?;
        match self.until_met {
            Some(is_met) => object.serialize_field("until_met", &is_met)?,
            None => object.skip_field("until_met")?,
        }
        object.serialize_field("stats", &Cost(self))?;
        object.end()
    }
}

/// The part of a summary that differs from one run to the next.
struct Cost<'a>(&'a Summary);

impl Serialize for Cost<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Summary { elapsed, peak_memory_bytes, stats, .. } = self.0;
        let seconds = |time: &Duration| time.as_micros() as f64 / 1e6;
        let mut object = serializer.serialize_struct("Cost", 7)?;
        object.serialize_field("seconds", &seconds(elapsed))?;
        object.serialize_field("parallel_seconds", &seconds(&stats.parallel_time))?;
        object.serialize_field("peak_memory_bytes", peak_memory_bytes)?;
        object.serialize_field("collections", &stats.collections)?;
        object.serialize_field("threads", &stats.threads)?;
        object.serialize_field("kernel", &Text(&stats.kernel))?;
        object
            .serialize_field("methods", &Vec::from_iter(stats.methods.iter().map(|it| Text(it))))?;
        object.end()
    }
}
