//! What a space's closure draws its settings from.

use std::fmt::Debug;
use std::ops::RangeBounds;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use num_traits::PrimInt;

use super::domain::{Domain, Integers, Point, position_in};
use crate::data::stable_text;
use crate::error::{Error, Result, ensure, error};
use crate::random::Random;
use crate::search::candidates::{Interval, integer_ends};

/// The most settings in a space, with each item of a choice counted as one.
const MAX_WIDTH: usize = 1000;

/// Gives the closure of a [`BayesSearch`](crate::BayesSearch) a value for each setting that it asks for.
///
/// A name stands for one setting with one range. A condition is an `if` or a `match`: a candidate has
/// only the settings that it draws. The search runs the closure about a thousand times for each
/// candidate, so it must be quick and depend on its draws alone. A bad range is an error from the search.
///
/// ```
/// # use foldwise::prelude::*;
/// #[derive(Debug)]
/// enum Family {
///     Ridge { alpha: f64 },
///     Knn { k: usize },
/// }
///
/// let space = |draw: &mut Draw| match draw.choice("family", ["ridge", "k-NN"]) {
///     "ridge" => Family::Ridge { alpha: draw.log_uniform("alpha", 1e-3, 1e3) },
///     _ => Family::Knn { k: draw.log_integer("k", 1..=100) },
/// };
/// let build = |family: &Family| match *family {
///     Family::Ridge { alpha } => Ridge::new(alpha).boxed(),
///     Family::Knn { k } => KnnRegressor::new(k).boxed(),
/// };
/// let tuned = BayesSearch::new(10, space, build, KFold::new(5), Rmse).fit(&foldwise::datasets::diabetes())?;
/// assert!(matches!(tuned.best_params(), Family::Ridge { .. }));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug)]
pub struct Draw {
    /// All that have been met so far.
    pub(super) settings: Vec<Setting>,
    /// For the settings that `asked` lacks.
    pub(super) random: Random,
    asked: Point,
    /// Values by name, as `Debug` prints them, which come before `asked`.
    given: Vec<(String, String)>,
    /// Whether to compare a choice's items with those that it had before, which takes printing them.
    compares_items: bool,
    found: Point,
    /// The settings that the last run drew, in its order.
    pub(super) order: Vec<usize>,
    fault: Option<Error>,
}

#[derive(Debug)]
pub(super) struct Setting {
    pub(super) name: String,
    pub(super) domain: Domain,
    /// A choice's, as they print.
    items: Vec<String>,
}

/// Leaves a closure that cannot be given a value.
struct NoItems;

impl Draw {
    /// Any number from `low` to `high`.
    pub fn uniform(&mut self, name: &str, low: f64, high: f64) -> f64 {
        self.real(name, Interval { low, high, logarithmic: false })
    }

    /// Any number from `low` to `high`, on a log scale. The ends are values, not exponents.
    pub fn log_uniform(&mut self, name: &str, low: f64, high: f64) -> f64 {
        self.real(name, Interval { low, high, logarithmic: true })
    }

    /// Any integer in a range such as `1..=12`.
    pub fn integer<T: PrimInt>(&mut self, name: &str, range: impl RangeBounds<T>) -> T {
        T::from(self.whole(name, integer_ends(&range), false)).unwrap_or_else(T::one)
    }

    /// Any integer in a range such as `1..=1000`, on a log scale.
    pub fn log_integer<T: PrimInt>(&mut self, name: &str, range: impl RangeBounds<T>) -> T {
        T::from(self.whole(name, integer_ends(&range), true)).unwrap_or_else(T::one)
    }

    /// One of these items, which are taken to have no order. If there are none, the closure is left by
    /// unwinding, and the search gives an error.
    pub fn choice<T: Clone + Debug>(&mut self, name: &str, items: impl IntoIterator<Item = T>) -> T {
        let mut items: Vec<T> = items.into_iter().take(MAX_WIDTH + 1).collect();
        let index = self.index(name, items.len(), &|| items.iter().map(|item| printed(item)).collect());
        items.swap_remove(index)
    }

    fn real(&mut self, name: &str, interval: Interval) -> f64 {
        let parse = |text: &str| {
            let value = text.parse().ok().filter(|value| (interval.low..=interval.high).contains(value))?;
            Some((value, interval.position_of(value)))
        };
        let drawn = self.draw(name, Domain::Real(interval), &Vec::new, &parse, &|position| interval.at(position, 1.0));
        self.or_note(name, drawn, interval.low)
    }

    fn whole(&mut self, name: &str, ends: Result<(i128, i128)>, logarithmic: bool) -> i128 {
        let stand_in = ends.as_ref().map_or(1, |ends| ends.0);
        let drawn = ends.and_then(|(low, high)| {
            let integers = Integers { low, high, logarithmic };
            let parse = |text: &str| {
                let value = text.parse().ok().filter(|value| (low..=high).contains(value))?;
                Some((value, integers.position_of(value)))
            };
            self.draw(name, Domain::Integer(integers), &Vec::new, &parse, &|position| integers.at(position))
        });
        self.or_note(name, drawn, stand_in)
    }

    fn index(&mut self, name: &str, count: usize, items: &dyn Fn() -> Vec<String>) -> usize {
        if count == 0 {
            self.or_note(name, Err(error!(InvalidSetting, "there are no items to choose from; give at least one")), ());
            resume_unwind(Box::new(NoItems));
        }
        let indices = Integers::indices(count);
        let parse = |text: &str| {
            let index = items().iter().position(|item| item == text)?;
            Some((index, indices.position_of(index as i128)))
        };
        let drawn = self.draw(name, Domain::Choice(count), items, &parse, &|position| indices.at(position) as usize);
        self.or_note(name, drawn, 0)
    }

    /// The closure cannot take an error, so it goes on with a stand-in and its candidate is discarded.
    fn or_note<T>(&mut self, name: &str, drawn: Result<T>, stand_in: T) -> T {
        drawn.unwrap_or_else(|error| {
            self.fault.get_or_insert(error.at(format!("`{name}`")));
            stand_in
        })
    }

    fn draw<T>(
        &mut self,
        name: &str,
        domain: Domain,
        items: &dyn Fn() -> Vec<String>,
        parse: &dyn Fn(&str) -> Option<(T, f64)>,
        value_at: &dyn Fn(f64) -> T,
    ) -> Result<T> {
        let setting = self.register(name, domain, items)?;
        let earlier = position_in(&self.found, setting);
        let (value, position) = match self.given.iter().find(|given| given.0 == name) {
            Some((_, text)) => parse(text).ok_or_else(|| {
                let range = self.settings[setting].range();
                error!(InvalidSetting, "`start_from` gives {text}, which is not in {range}; give a value that is")
            })?,
            None => {
                let position = earlier.or(position_in(&self.asked, setting)).unwrap_or_else(|| self.random.uniform());
                let position = domain.snap(position);
                (value_at(position), position)
            }
        };
        self.found.resize(self.settings.len(), f64::NAN);
        self.found[setting] = position;
        self.order.extend(earlier.is_none().then_some(setting));
        Ok(value)
    }

    /// The setting's index, once it is known to have the range that it had before.
    fn register(&mut self, name: &str, domain: Domain, items: &dyn Fn() -> Vec<String>) -> Result<usize> {
        // Settings mostly come in the order in which they were first met.
        let next = self.order.last().map_or(0, |last| last + 1);
        let known = (next..self.settings.len()).chain(0..next).find(|&index| self.settings[index].name == name);
        let is_same = |it: &Setting| it.domain == domain && (!self.compares_items || it.items == items());
        if let Some(index) = known.filter(|&index| is_same(&self.settings[index])) {
            return Ok(index);
        }
        domain.check()?;
        let setting = Setting { name: name.into(), domain, items: items() };
        if let Some(index) = known {
            let (before, now) = (self.settings[index].range(), setting.range());
            return Err(error!(
                InvalidSetting,
                "it is drawn from both {before} and {now}; give each range a name of its own, or draw a share and \
                 scale it"
            ));
        }
        ensure!(
            self.settings.iter().map(|it| it.domain.width()).sum::<usize>() + domain.width() <= MAX_WIDTH,
            TooLarge,
            "the space has over {MAX_WIDTH} settings and items of choices; use fewer, or `integer` for items in order"
        );
        self.settings.push(setting);
        Ok(self.settings.len() - 1)
    }

    pub(super) fn new(random: Random) -> Self {
        let (settings, asked, given, found, order, fault) = Default::default();
        Self { settings, random, asked, given, compares_items: false, found, order, fault }
    }

    /// Runs the closure with the `given` values, or else those at `asked`, and gives the point that it drew.
    pub(super) fn run(
        &mut self,
        closure: &mut dyn FnMut(&mut Self),
        (asked, given): (Point, &[(String, String)]),
        compares_items: bool,
    ) -> Result<Point> {
        (self.asked, self.given, self.compares_items) = (asked, given.to_vec(), compares_items);
        self.order.clear();
        match catch_unwind(AssertUnwindSafe(|| closure(self))) {
            Err(panic) if !panic.is::<NoItems>() => resume_unwind(panic),
            _ => self.fault.take().map_or(Ok(std::mem::take(&mut self.found)), Err),
        }
    }
}

impl Setting {
    fn range(&self) -> String {
        if self.items.is_empty() { self.domain.to_string() } else { format!("[{}]", self.items.join(", ")) }
    }
}

pub(super) fn printed(value: &dyn Debug) -> String {
    stable_text(format!("{value:?}"))
}
