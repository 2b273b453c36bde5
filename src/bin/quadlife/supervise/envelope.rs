//! `--envelope`: a file that a resumed run adds to.
//!
//! A comment in the file names the states that a run may carry on from. It is saved before the
//! result is, so it names both the state that is about to be saved and the one that was saved last.

use parking_lot::Mutex;
use quadlife::{BigInt, BigUint, Loader, Metadata, Pattern, Settings, Universe};

use crate::args::output::Destination;
use crate::report::failure::Failure;

const MARK: &str = "An envelope, to be carried on from ";

pub struct Envelope {
    pub destination: Destination,
    /// The name of the state that a resumed run would start from now.
    resumable: Mutex<String>,
    /// The generation that the file already reaches.
    reached: BigUint,
}

/// A word for a pattern's generation, shape and place.
fn name_of(universe: &Pattern) -> String {
    let (x, y) = universe.bounding_box().map(|it| (it.x, it.y)).unwrap_or_default();
    let short = |number: BigInt| number % (10u64.pow(18) + 3);
    let [generation, x, y] = [universe.generation().into(), x, y].map(short);
    format!("{generation}:{}:{x},{y}", universe.digest())
}

/// The states that a saved envelope may be carried on from.
fn names_in(envelope: &Pattern) -> impl Iterator<Item = &str> {
    envelope
        .metadata()
        .comments
        .iter()
        .filter_map(|it| it.strip_prefix(MARK))
        .flat_map(str::split_whitespace)
}

impl Envelope {
    /// Starts the recording, from what the file has if an earlier run left it at this state.
    /// `settings` are for reading it.
    pub fn start(
        destination: Destination,
        universe: &mut Universe,
        goal: &BigUint,
        settings: Settings,
    ) -> Result<Envelope, Failure> {
        let name = name_of(universe);
        let is_ours = |earlier: &Universe| {
            names_in(earlier).any(|it| it == name)
                && *earlier.rule() == universe.rule().without_history()
                && earlier.generation() <= *goal
        };
        let (mut earlier, mut unrelated) = (None, None);
        let is_under_way = universe.generation() != BigUint::ZERO;
        // An envelope that was too large for its format is in the last of these.
        for path in destination.paths().iter().filter(|path| is_under_way && path.is_file()) {
            match Loader::new().settings(settings.clone()).load(path) {
                Ok(loaded) if is_ours(&loaded.universe) => earlier = Some(loaded.universe),
                Ok(loaded) if names_in(&loaded.universe).next().is_some() => {
                    unrelated = Some(path.clone())
                }
                Err(error @ quadlife::Error::OutOfMemory { .. }) => return Err(error.into()),
                _ => {}
            }
        }
        if let (None, Some(path)) = (&earlier, unrelated) {
            return Err(Failure::Usage(format!(
                "{} is the envelope of a run that this one does not carry on; delete it, or give another name",
                path.display()
            )));
        }
        match &earlier {
            Some(earlier) => universe.continue_envelope(earlier.pattern())?,
            None => universe.start_envelope(),
        }
        let reached = earlier.map(|it| it.generation()).unwrap_or_default();
        Ok(Envelope { destination, resumable: Mutex::new(name), reached })
    }

    /// The envelope so far, as it is to be saved.
    pub fn of(&self, universe: &Pattern) -> Pattern {
        let mut metadata = Metadata::default();
        let Metadata { name, author, comments, .. } = universe.metadata().clone();
        (metadata.name, metadata.author, metadata.comments) = (name, author, comments);
        if self.destination.format().is_lossless() && !self.destination.appends() {
            let resumable = self.resumable.lock();
            metadata.comments.push(format!("{MARK}{} or {resumable}", name_of(universe)));
        }
        let cells = universe.envelope_so_far().expect("a recording").with_metadata(metadata);
        cells.with_generation(universe.generation().max(self.reached.clone()))
    }

    /// Call when the result has been saved.
    pub fn note_saved(&self, universe: &Pattern) {
        *self.resumable.lock() = name_of(universe);
    }
}
