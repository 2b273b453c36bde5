//! The library's `Pattern`, which never changes. A Python `Pattern` is a handle on one.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use quadlife::{
    Animation, BigInt, BigUint, Chart, Condition, Control, Error, Format, Orientation, Pattern,
    Picture, Rect, Saver, Theme,
};

use crate::call::{Call, Progress, ask, run, run_long, run_with};
use crate::engine::{Rule, messages};
use crate::errors::{exception, past_limit, too_long};
use crate::integers::{Int, cells, int, rect, signed, unsigned};
use crate::records;

/// About what an item of a list takes, here and in Python together.
const CELL_BYTES: usize = 32;
const COUNT_BYTES: usize = 96;
const RECORD_BYTES: usize = 512;

/// How RLE starts, unless it has no cells.
const POSITION: &[u8] = b"#CXRLE Pos=";

/// The text of this many cells fits under any cap.
const FEW_CELLS: u32 = 1 << 12;

type CycleFields = (u64, (i64, i64), Option<String>);

#[pyclass(frozen, module = "quadlife._core")]
pub struct Value(pub Pattern);

fn parsed<T: std::str::FromStr<Err = Error>>(text: &str) -> PyResult<T> {
    text.parse().map_err(exception)
}

impl Value {
    /// A value outlives the call that made it, so it does not keep that call's control.
    pub fn new(pattern: &Pattern) -> Value {
        Value(pattern.with_control(Control::new()))
    }

    /// The pattern, under a call's control.
    fn in_call(&self, call: &Call) -> Pattern {
        self.0.with_control(call.control.clone())
    }

    fn work<T: Send>(
        &self,
        py: Python<'_>,
        progress: Progress,
        work: impl Fn(&Pattern) -> Result<T, Error> + Sync,
    ) -> PyResult<T> {
        run_with(py, progress, |call| work(&self.in_call(call)))
    }

    fn map(
        &self,
        py: Python<'_>,
        change: impl Fn(&Pattern) -> Result<Pattern, Error> + Sync,
    ) -> PyResult<Value> {
        self.work(py, None, |it| Ok(Value::new(&change(it)?)))
    }

    fn ask<T: Send>(&self, py: Python<'_>, question: impl Fn(&Pattern) -> T + Sync) -> PyResult<T> {
        ask(py, || question(&self.0))
    }

    /// How many items of this size the memory cap holds. It fails if that is less than `needed`.
    fn room_for(
        &self,
        py: Python<'_>,
        what: &str,
        needed: &BigUint,
        bytes: usize,
    ) -> PyResult<usize> {
        let most = self.ask(py, |it| it.engine().stats().memory_cap_bytes / bytes)?;
        if *needed > most.into() { Err(too_long(what)) } else { Ok(most) }
    }

    /// Lists some parts of the pattern, unless they are too many.
    fn list<T: Send, I: Iterator<Item = Result<T, Error>>>(
        &self,
        py: Python<'_>,
        what: &str,
        parts: impl Fn(&Pattern) -> I + Sync,
    ) -> PyResult<Vec<T>> {
        let most = self.room_for(py, what, &self.ask(py, Pattern::population)?, 1)? / RECORD_BYTES;
        let all: Vec<T> = self.work(py, None, |it| parts(it).take(most + 1).collect())?;
        if all.len() > most { Err(too_long(what)) } else { Ok(all) }
    }

    fn draw(
        &self,
        py: Python<'_>,
        progress: Progress,
        write: impl Fn(&Pattern, &mut Vec<u8>) -> Result<(), Error> + Sync,
    ) -> PyResult<Vec<u8>> {
        run_long(py, progress, |call| {
            let mut file = Vec::new();
            write(&self.in_call(call), &mut file).map(|()| file)
        })
    }
}

/// A file in memory, which fails when the call should stop.
struct Stoppable<'a>(Vec<u8>, &'a Control);

impl Write for Stoppable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.check().map_err(io::Error::other).and_then(|()| self.0.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A condition as text, or an object that is to appear.
#[derive(FromPyObject)]
enum Awaited<'py> {
    Text(String),
    Object(Bound<'py, Value>),
}

/// The options that pictures and animations share.
#[derive(FromPyObject)]
struct Framing<'py>(Option<(u32, u32)>, u32, Option<Bound<'py, PyAny>>, Option<u32>, String);

impl Framing<'_> {
    fn picture(self) -> PyResult<Picture> {
        let Framing(size, within, region, cell_size, theme) = self;
        let mut picture = Picture::new().theme(parsed(&theme)?);
        picture = match size {
            Some((width, height)) => picture.size(width, height),
            None if cell_size.is_none() => picture.within(within),
            None => picture,
        };
        picture = region.as_ref().map(rect).transpose()?.into_iter().fold(picture, Picture::region);
        Ok(cell_size.into_iter().fold(picture, Picture::cell_size))
    }
}

#[pymethods]
impl Value {
    fn rule(&self) -> Rule {
        Rule(self.0.rule().clone())
    }

    fn generation(&self) -> Int {
        int(self.0.generation())
    }

    fn with_generation(&self, #[pyo3(from_py_with = unsigned)] generation: BigUint) -> Value {
        Value(self.0.with_generation(generation))
    }

    fn comments(&self) -> Vec<String> {
        self.0.metadata().comments.clone()
    }

    fn with_comments(&self, comments: Vec<String>) -> Value {
        let mut metadata = self.0.metadata().clone();
        metadata.comments = comments;
        Value(self.0.with_metadata(metadata))
    }

    fn without_metadata(&self) -> Value {
        Value(self.0.with_metadata(Default::default()))
    }

    fn empty(&self, py: Python<'_>) -> PyResult<Value> {
        let nothing = Rect::new(0, 0, 0u8, 0u8);
        self.map(py, |it| {
            Ok(it.crop(&nothing)?.with_generation(BigUint::ZERO).with_metadata(Default::default()))
        })
    }

    /// Another pattern in this one's engine.
    fn adopt(&self, py: Python<'_>, other: &Value) -> PyResult<Value> {
        self.map(py, |it| it.engine().import(&other.0))
    }

    fn soup(&self, py: Python<'_>, seed: &str, symmetry: &str) -> PyResult<Value> {
        let symmetry = parsed(symmetry)?;
        self.map(py, |it| Ok(it.engine().soup(seed, symmetry)))
    }

    fn is_empty(&self, py: Python<'_>) -> PyResult<bool> {
        self.ask(py, Pattern::is_empty)
    }

    fn same_cells(&self, py: Python<'_>, other: &Value) -> PyResult<bool> {
        self.ask(py, |it| it.same_cells(&other.0))
    }

    fn population(&self, py: Python<'_>) -> PyResult<Int> {
        self.ask(py, |it| int(it.population()))
    }

    fn bounding_box(&self, py: Python<'_>) -> PyResult<Option<[Int; 4]>> {
        self.ask(py, |it| {
            it.bounding_box().map(|it| [int(it.x), int(it.y), int(it.width), int(it.height)])
        })
    }

    fn digest(&self, py: Python<'_>) -> PyResult<u64> {
        self.ask(py, |it| u128::from(it.digest()) as u64)
    }

    fn wechsler(&self, py: Python<'_>) -> PyResult<String> {
        self.work(py, None, Pattern::wechsler)
    }

    /// The x and y of each live cell, in reading order.
    fn coords<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        let population = self.ask(py, Pattern::population)?;
        self.room_for(py, "cells", &population, CELL_BYTES)?;
        let all = run(py, |call| {
            let mut all = Vec::new();
            for (x, y) in self.0.live_cells() {
                if all.len() % 4096 == 0 {
                    call.control.check()?;
                }
                all.push((y, x));
            }
            all.sort_unstable();
            Ok(all)
        })?;
        if population != all.len().into() {
            return Err(past_limit("a coordinate does not fit in 64 bits"));
        }
        PyByteArray::new_with(py, 16 * all.len(), |bytes| {
            let words = bytes.as_chunks_mut().0.iter_mut();
            words
                .zip(all.iter().flat_map(|&(y, x)| [x, y]))
                .for_each(|(word, at)| *word = at.to_ne_bytes());
            Ok(())
        })
    }

    /// The state of each of these cells.
    fn states(&self, py: Python<'_>, places: &[u8]) -> PyResult<Vec<u8>> {
        self.ask(py, |it| cells(places).map(|(x, y)| it.state(x, y)).collect())
    }

    fn with_states(&self, py: Python<'_>, places: &[u8], states: &[u8]) -> PyResult<Value> {
        self.map(py, |it| it.with_states(cells(places).zip(states).map(|((x, y), &to)| (x, y, to))))
    }

    fn with_state_in(&self, py: Python<'_>, cells: &Value, state: u8) -> PyResult<Value> {
        self.map(py, |it| it.with_state_in(&cells.0, state))
    }

    /// Reads text with no header into this pattern's engine.
    fn parse(&self, py: Python<'_>, text: &str) -> PyResult<Value> {
        self.map(py, |it| it.engine().parse(text))
    }

    /// The cells that are not in state 0, as live ones.
    fn occupied(&self, py: Python<'_>) -> PyResult<Value> {
        if !self.0.rule().has_history() {
            return Ok(Value(self.0.clone()));
        }
        self.map(py, |it| {
            let nothing = it.engine().empty().without_history();
            it.cells_by_state()?.iter().try_fold(nothing, |all, (_, cells)| all.try_union(cells))
        })
    }

    fn cells_by_state(&self, py: Python<'_>) -> PyResult<Vec<(u8, Value)>> {
        let parts = self.work(py, None, Pattern::cells_by_state)?;
        Ok(parts.iter().map(|(state, cells)| (*state, Value::new(cells))).collect())
    }

    /// Fails unless the memory cap holds this many bytes.
    fn check_room(&self, py: Python<'_>, what: &str, bytes: BigUint) -> PyResult<()> {
        self.room_for(py, what, &bytes, 1).map(drop)
    }

    fn clear(&self, py: Python<'_>, #[pyo3(from_py_with = rect)] area: Rect) -> PyResult<Value> {
        self.map(py, |it| it.clear_rect(&area))
    }

    fn translate(
        &self,
        py: Python<'_>,
        #[pyo3(from_py_with = signed)] dx: BigInt,
        #[pyo3(from_py_with = signed)] dy: BigInt,
    ) -> PyResult<Value> {
        self.map(py, |it| it.translate(dx.clone(), dy.clone()))
    }

    fn orient(&self, py: Python<'_>, orientation: &str) -> PyResult<Value> {
        let orientation: Orientation = parsed(orientation)?;
        self.map(py, |it| it.orient(orientation))
    }

    fn crop(&self, py: Python<'_>, #[pyo3(from_py_with = rect)] area: Rect) -> PyResult<Value> {
        self.map(py, |it| it.crop(&area))
    }

    fn fill(&self, py: Python<'_>, #[pyo3(from_py_with = rect)] area: Rect) -> PyResult<Value> {
        self.map(py, |it| it.fill_rect(&area))
    }

    fn union(&self, py: Python<'_>, other: &Value) -> PyResult<Value> {
        self.map(py, |it| it.try_union(&other.0))
    }

    fn intersection(&self, py: Python<'_>, other: &Value) -> PyResult<Value> {
        self.map(py, |it| it.try_intersection(&other.0))
    }

    fn difference(&self, py: Python<'_>, other: &Value) -> PyResult<Value> {
        self.map(py, |it| it.try_difference(&other.0))
    }

    fn xor(&self, py: Python<'_>, other: &Value) -> PyResult<Value> {
        self.map(py, |it| it.try_xor(&other.0))
    }

    fn convolve(&self, py: Python<'_>, other: &Value, exclusive: bool) -> PyResult<Value> {
        self.map(py, |it| if exclusive { it.convolve_xor(&other.0) } else { it.convolve(&other.0) })
    }

    fn metafy(
        &self,
        py: Python<'_>,
        off: &Value,
        on: &Value,
        #[pyo3(from_py_with = unsigned)] pitch: BigUint,
        #[pyo3(from_py_with = unsigned)] border: BigUint,
    ) -> PyResult<Value> {
        self.map(py, |it| it.metafy(&off.0, &on.0, pitch.clone(), border.clone()))
    }

    fn matches(&self, py: Python<'_>, live: &Value, dead: &Value) -> PyResult<Value> {
        self.map(py, |it| it.matches(&live.0, &dead.0))
    }

    fn connected_to(&self, py: Python<'_>, seeds: &Value, steps: &Value) -> PyResult<Value> {
        self.map(py, |it| it.connected_to(&seeds.0, &steps.0))
    }

    fn components(&self, py: Python<'_>) -> PyResult<Vec<Value>> {
        self.list(py, "components", |it| it.components().map(|part| Ok(Value::new(&part?))))
    }

    fn objects(&self, py: Python<'_>) -> PyResult<Vec<records::Object>> {
        self.list(py, "objects", |it| it.objects().map(|object| object.map(records::object)))
    }

    fn count(&self, py: Python<'_>, object: &Value) -> PyResult<Int> {
        self.work(py, None, |it| Ok(int(it.find(&object.0)?.count())))
    }

    fn find(&self, py: Python<'_>, object: &Value) -> PyResult<Vec<records::PlacementFields>> {
        let most = self.room_for(py, "copies", &BigUint::ZERO, RECORD_BYTES)?;
        let listed = self.work(py, None, |it| {
            let copies = Some(it.find(&object.0)?).filter(|copies| copies.count() <= most.into());
            copies.map(|it| it.placements().map(|it| it.map(records::place)).collect()).transpose()
        });
        listed?.ok_or_else(|| too_long("copies"))
    }

    fn stream(&self, py: Python<'_>, gaps: Vec<u64>) -> PyResult<Value> {
        self.map(py, |it| it.stream(&gaps))
    }

    fn destream(&self, py: Python<'_>, stream: &Value) -> PyResult<Vec<u64>> {
        self.work(py, None, |it| it.destream(&stream.0))
    }

    fn advance(
        &self,
        py: Python<'_>,
        #[pyo3(from_py_with = unsigned)] generations: BigUint,
        progress: Progress,
    ) -> PyResult<Value> {
        let (mut start, mut left) = (self.0.clone(), generations);
        run_with(py, progress, |call| {
            let mut later = start.with_control(call.control.clone());
            let outcome = later.advance_in_place(&left).map(|()| Value::new(&later));
            // What a first try gains is not worth turning a power of two into a slower number.
            if outcome.is_err() && !call.is_first_try() {
                (left, start) = (start.generation() + &left - later.generation(), later);
            }
            outcome
        })
    }

    fn rewind(&self, py: Python<'_>, generations: BigUint) -> PyResult<Value> {
        self.map(py, |it| it.rewind(&generations))
    }

    fn envelope(
        &self,
        py: Python<'_>,
        generations: BigUint,
        progress: Progress,
    ) -> PyResult<Value> {
        self.work(py, progress, |it| Ok(Value::new(&it.envelope(&generations)?)))
    }

    fn until(
        &self,
        py: Python<'_>,
        condition: Awaited,
        bound: BigUint,
        progress: Progress,
    ) -> PyResult<Option<Value>> {
        let condition = match condition {
            Awaited::Text(text) => parsed(&text)?,
            Awaited::Object(object) => Condition::Appears(object.get().0.clone()),
        };
        self.work(py, progress, |it| {
            Ok(it.advance_until(&condition, &bound)?.as_ref().map(Value::new))
        })
    }

    fn populations(
        &self,
        py: Python<'_>,
        generations: BigUint,
        step: BigUint,
        progress: Progress,
    ) -> PyResult<Vec<Int>> {
        self.room_for(py, "populations", &(&generations / (&step).max(&1u8.into())), COUNT_BYTES)?;
        let (mut now, mut all) = (self.0.clone(), Vec::new());
        let (start, end) = (now.generation(), now.generation() + generations);
        run_long(py, progress, |call| {
            // After a fork, it goes on to the first generation that has not been counted.
            let next = (&start + &step * all.len()).min(end.clone());
            now = now.with_control(call.control.clone());
            now.advance_in_place(&(&next - now.generation()))?;
            let ControlFlow::<std::convert::Infallible>::Continue(()) =
                now.advance_each(&(&end - next), &step, |now| {
                    if all.len() % 256 == 0 {
                        call.report(now.generation());
                    }
                    all.push(int(now.population()));
                    ControlFlow::Continue(())
                })?;
            Ok(())
        })?;
        Ok(all)
    }

    /// The period and the displacement, and if asked the apgcode, of a small object on an unbounded grid.
    fn cycle(
        &self,
        py: Python<'_>,
        longest: u64,
        with_code: bool,
    ) -> PyResult<Option<CycleFields>> {
        if self.0.rule().grid_size() != (None, None) {
            return Ok(None);
        }
        self.work(py, None, |it| {
            Ok(it
                .cycle(longest)?
                .map(|it| (it.period, it.displacement, with_code.then(|| it.apgcode()).flatten())))
        })
    }

    /// The shape and the rule as RLE, the same wherever the cells lie on an unbounded grid.
    fn rle(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        // Under a B0 rule, the parity of the generation says what the background is.
        let is_odd = self.0.generation().bit(0)
            && ["b0", "MAP"].iter().any(|it| self.0.rule().catagolue_name().starts_with(it));
        let bare =
            self.0.with_metadata(Default::default()).with_generation(u8::from(is_odd).into());
        let mut text = Value(bare).write(py, "rle")?;
        if self.0.rule().grid_size() == (None, None)
            && let Some(rest) = text.strip_prefix(POSITION)
            && let Some(length) = rest.iter().position(u8::is_ascii_whitespace)
        {
            text.splice(POSITION.len()..POSITION.len() + length, *b"0,0");
        }
        Ok(text)
    }

    /// The verdict as a sentence, and all that was found as JSON.
    fn analyze(
        &self,
        py: Python<'_>,
        within: Option<BigUint>,
        progress: Progress,
    ) -> PyResult<(String, String)> {
        self.work(py, progress, |it| {
            let analysis =
                within.as_ref().map_or_else(|| it.analyze(), |limit| it.analyze_within(limit));
            analysis.interruption.map_or(Ok(()), Err)?;
            Ok((
                analysis.to_string(),
                serde_json::to_string(&analysis).expect("plain structs always serialise"),
            ))
        })
    }

    fn write(&self, py: Python<'_>, format: &str) -> PyResult<Vec<u8>> {
        let format = parsed(format)?;
        let population = self.ask(py, Pattern::population)?;
        if format != Format::Macrocell && population > FEW_CELLS.into() {
            self.room_for(py, "cells", &population, 4)?;
        }
        run(py, |call| {
            let mut file = Stoppable(Vec::new(), &call.control);
            match self.0.write(&mut file, format) {
                Err(Error::Write { .. }) => Err(quadlife::StopReason::Cancelled.into()),
                outcome => outcome.map(|_| file.0),
            }
        })
    }

    /// Saves in a format, or in the one that the extension names, and returns any warnings.
    fn save(&self, py: Python<'_>, path: PathBuf, format: Option<&str>) -> PyResult<Vec<String>> {
        let saver = match format {
            Some(format) => Saver::with_format(path, parsed(format)?),
            None => Saver::new(path).map_err(exception)?,
        };
        run_long(py, None, |call| {
            Ok(messages(&saver.clone().control(call.interrupt()).save(&self.0)?))
        })
    }

    fn png(&self, py: Python<'_>, framing: Framing) -> PyResult<Vec<u8>> {
        let picture = framing.picture()?;
        self.draw(py, None, |pattern, file| picture.write_png(pattern, file).map(drop))
    }

    fn gif(
        &self,
        py: Python<'_>,
        framing: Framing,
        frames: Option<u32>,
        step: Option<BigUint>,
        fps: Option<f64>,
        progress: Progress,
    ) -> PyResult<Vec<u8>> {
        let animation =
            frames.into_iter().fold(Animation::new(framing.picture()?), Animation::frames);
        let animation =
            fps.into_iter().fold(step.into_iter().fold(animation, Animation::step), Animation::fps);
        self.draw(py, progress, |pattern, file| animation.write_gif(pattern, file).map(drop))
    }

    /// `style` is the size, whether the axes are logarithmic, the title and the theme.
    fn chart(
        &self,
        py: Python<'_>,
        generations: BigUint,
        style: ((u32, u32), bool, Option<String>, String),
        as_svg: bool,
        progress: Progress,
    ) -> PyResult<Vec<u8>> {
        let ((width, height), log, title, theme) = style;
        let chart = Chart::new().log(log).theme(parsed::<Theme>(&theme)?).size(width, height);
        let chart = title.into_iter().fold(chart.map_err(exception)?, Chart::title);
        self.draw(py, progress, |pattern, file| {
            let mut chart = chart.clone();
            chart.record(&mut pattern.clone(), &generations)?;
            if as_svg { chart.write_svg(file) } else { chart.write_png(file) }
        })
    }
}
