//! Advances one root at a time, by whichever method it is told to.

use num_bigint::BigUint;

use super::boxes::BoxDescent;
use super::context::Context;
use super::counts::Counts;
use super::descent::Descent;
use super::hash::HashDescent;
use super::method::Method;
use super::streams::{StreamDescent, is_opposed};
use crate::kernel::Kernel;
use crate::store::{
    self, CapacityError, Holder, Id, IdSet, Level, LevelTable, ResultKind, Store, Tree, level_index,
};
use crate::tree::Planes;

pub(crate) struct Stepper {
    pub context: Context,
    hash: HashDescent,
    boxes: BoxDescent,
    streams: StreamDescent,
    /// Whether a collection keeps what boxes have learnt, or what the other methods have.
    keeps_boxes: bool,
    /// The root being advanced, and the method, while a descent is under way.
    descent: Option<(Planes, Method)>,
    /// How many descents have begun.
    begun: u64,
}

impl Stepper {
    pub fn new(kernel: Kernel) -> Stepper {
        Stepper {
            context: Context::new(kernel),
            hash: HashDescent::default(),
            boxes: BoxDescent::default(),
            streams: StreamDescent::default(),
            keeps_boxes: false,
            descent: None,
            begun: 0,
        }
    }

    fn descents(&self) -> [&dyn Descent; 3] {
        [&self.hash, &self.boxes, &self.streams]
    }

    /// Readies a descent that advances `root` by 1 to 2^(level-3) generations, and gives up any
    /// other. Its planes have one level, and only boxes take several. Returns a number for
    /// [`Stepper::is_running`].
    ///
    /// `odd` starts on the second of a rule's two phases, for a step of 1 only: that needs no full
    /// results, which all start on the first.
    pub fn begin(
        &mut self,
        store: &mut Store,
        root: Planes,
        generations: &BigUint,
        odd: bool,
        method: Method,
    ) -> u64 {
        assert!(!odd || generations.bits() == 1);
        self.abandon(store);
        self.context.program.start_odd(odd);
        self.context.sizes.set(store, generations, odd);
        self.context.sizes.select(store, root[0].level);
        self.keeps_boxes = method == Method::Boxes;
        self.descent = Some((root, method));
        self.begun += 1;
        self.begun
    }

    /// Whether this descent is still the one under way.
    pub fn is_running(&self, descent: u64) -> bool {
        self.descent.is_some() && self.begun == descent
    }

    /// Gives up the descent under way, if any. The results that it finished stay.
    pub fn abandon(&mut self, store: &mut Store) {
        if self.descent.take().is_some() {
            self.hash.abandon(store);
            self.boxes.abandon(store);
            self.streams.abandon(store);
        }
    }

    /// Works until the root's result is known, and returns it, or until this much more work has
    /// been done. When it returns anything but the result, the descent can be collected, resumed or
    /// abandoned.
    pub fn resume(
        &mut self,
        store: &mut Store,
        work: u64,
    ) -> Result<Option<Planes>, CapacityError> {
        let (planes, method) = self.descent.as_ref().expect("a descent has begun");
        let (root, method) = (planes[0], *method);
        let (context, hash) = (&mut self.context, &mut self.hash);
        let pause_at = context.work + work;
        let result = if method == Method::Boxes {
            self.boxes.resume(store, context, planes, pause_at)?
        } else if method == Method::Streams {
            self.streams.resume(store, context, hash, root, pause_at)?.map(|it| Planes::of([it]))
        } else {
            if !hash.is_busy() {
                hash.ask(store, context, root.level, ResultKind::Partial, &[root.id])?;
            }
            hash.resume(store, context, pause_at)?;
            let id = store.levels[level_index(root.level)].result(ResultKind::Partial, root.id);
            (!hash.is_busy()).then(|| Planes::of([Tree { level: root.level - 1, id }]))
        };
        self.descent.take_if(|_| result.is_some());
        Ok(result)
    }

    /// The descent under way has taken all of the pattern through about 2^this generations.
    pub fn log_generations_done(&self) -> u64 {
        self.descents()
            .into_iter()
            .filter_map(Descent::highest_past_half)
            .max()
            .map_or(0, |level| u64::from(level) - 3)
    }

    pub fn counts(&self) -> Counts {
        let ([pairs, passings], Context { work, passes, .. }) =
            (self.streams.counts(), &self.context);
        Counts {
            work: *work,
            leaps: self.begun,
            passes: *passes,
            pairs,
            passings,
            ..self.boxes.counts
        }
    }

    /// The share of the latest new boxes that hold nothing but ships on opposite headings.
    pub fn share_of_opposed_boxes(&self) -> f64 {
        let Some((faces, samples)) = self.boxes.samples() else { return 0.0 };
        let opposed = samples.iter().filter(|it| is_opposed(faces, &self.context, it.0, it.1));
        opposed.count() as f64 / samples.len().max(1) as f64
    }

    /// About the memory of what it remembers outside the store's tables.
    pub fn side_bytes(&self) -> usize {
        self.descents().into_iter().map(Descent::bytes).sum()
    }

    /// Runs [`store::collect`], keeping the descent under way as well as the ids that `roots` visits.
    pub fn collect(
        &mut self,
        store: &mut Store,
        target: usize,
        roots: impl FnMut(&mut dyn FnMut(Level, &mut Id)),
    ) -> usize {
        let (target, for_boxes) = if self.keeps_boxes { (0, target) } else { (target, 0) };
        let Stepper { context, hash, boxes, streams, descent, .. } = self;
        let mut held = Held { roots, root: descent, descents: [hash, streams] };
        held.descents.iter_mut().for_each(|it| it.prepare_to_collect(store));
        let live = store::collect(store, &mut context.pool, target, &mut held);
        held.descents.iter_mut().for_each(|it| it.after_collection(store));
        live + boxes.collect(for_boxes.saturating_sub(live))
    }
}

struct Held<'a, Roots> {
    roots: Roots,
    root: &'a mut Option<(Planes, Method)>,
    descents: [&'a mut dyn Descent; 2],
}

impl<Roots: FnMut(&mut dyn FnMut(Level, &mut Id))> Holder for Held<'_, Roots> {
    fn visit_ids(&mut self, visit: &mut dyn FnMut(Level, &mut Id)) {
        (self.roots)(visit);
        self.root
            .iter_mut()
            .flat_map(|it| it.0.iter_mut())
            .for_each(|root| visit(root.level, &mut root.id));
        self.descents.iter_mut().for_each(|it| it.visit_ids(visit));
    }

    fn mark_results(
        &self,
        level: Level,
        table: &LevelTable,
        here: &IdSet,
        oldest: Option<u8>,
        below: &mut IdSet,
    ) -> usize {
        self.descents.iter().map(|it| it.mark_results(level, table, here, oldest, below)).sum()
    }

    fn compact(&mut self, level: Level, here: &IdSet, below: &IdSet) {
        self.descents.iter_mut().for_each(|it| it.compact(level, here, below));
    }
}
