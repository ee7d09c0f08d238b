//! LightGBM's C API, behind safe types. All of the crate's `unsafe` is here.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::ptr::null_mut;
use std::sync::Arc;

use foldwise::Result;
use foldwise::ndarray::Array2;
use lightgbm3_sys::*;

use crate::{ensure, error};

/// Makes one call, silently, and turns its status into a result.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {{
        extern "C" fn ignore(_message: *const c_char) {}
        // SAFETY: each use passes handles that its `self` keeps alive, strings that end in NUL, and buffers with
        // their true lengths, all of which outlive the call. LightGBM catches its own exceptions. Its log
        // callback and its last error, a C string, belong to the thread.
        unsafe {
            LGBM_RegisterLogCallback(Some(ignore));
            match $function($($argument),*) {
                0 => Ok(()),
                _ => Err(error!(Custom, "LightGBM: {}", CStr::from_ptr(LGBM_GetLastError()).to_string_lossy().trim())),
            }
        }
    }};
}

const F32: c_int = C_API_DTYPE_FLOAT32 as c_int;
const F64: c_int = C_API_DTYPE_FLOAT64 as c_int;
const ROW_MAJOR: c_int = 1;

fn int(count: usize) -> Result<c_int> {
    count.try_into().map_err(|_| error!(TooLarge, "LightGBM counts only to {}, not {count}; use fewer", c_int::MAX))
}

fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|_| error!(InvalidSetting, "LightGBM cannot take a NUL character; remove it"))
}

/// Calls a function that fills a buffer if it is large enough, and says how large that is.
fn text_of(guess: usize, fill: impl Fn(i64, &mut i64, *mut c_char) -> Result<()>) -> Result<String> {
    let (mut buffer, mut needed) = (vec![0u8; guess], 0);
    fill(buffer.len() as i64, &mut needed, buffer.as_mut_ptr().cast())?;
    if needed as usize > guess {
        return text_of(needed as usize, fill);
    }
    Ok(String::from_utf8_lossy(&buffer[..needed as usize - 1]).into_owned())
}

/// Each parameter's other names, as JSON.
pub(crate) fn aliases() -> Result<String> {
    text_of(0, |length, needed, buffer| call!(LGBM_DumpParamAliases(length, needed, buffer)))
}

/// Binned training rows, with their labels and weights.
pub(crate) struct Bins(*mut c_void);

// SAFETY: a data set is tied to no thread.
unsafe impl Send for Bins {}
// SAFETY: once it is built, boosters only read it.
unsafe impl Sync for Bins {}

impl Bins {
    pub(crate) fn new(x: &Array2<f64>, labels: &[f32], weights: Option<&[f32]>, parameters: &str) -> Result<Self> {
        let (x, parameters, mut handle) = (x.as_standard_layout(), c_string(parameters)?, null_mut());
        let (values, rows, columns) = (x.as_ptr().cast(), int(x.nrows())?, int(x.ncols())?);
        let parameters = parameters.as_ptr();
        call!(LGBM_DatasetCreateFromMat(values, F64, rows, columns, ROW_MAJOR, parameters, null_mut(), &mut handle))?;
        let bins = Self(handle);
        for (name, values) in [(c"label", labels)].into_iter().chain(weights.map(|weights| (c"weight", weights))) {
            call!(LGBM_DatasetSetField(bins.0, name.as_ptr(), values.as_ptr().cast(), int(values.len())?, F32))?;
        }
        Ok(bins)
    }
}

impl Drop for Bins {
    fn drop(&mut self) {
        let _ = call!(LGBM_DatasetFree(self.0));
    }
}

/// It is not `Sync`, since even a prediction writes to it.
pub(crate) struct Booster {
    handle: *mut c_void,
    /// LightGBM points into them, and only a booster that has them can be trained.
    bins: Option<Arc<Bins>>,
}

// SAFETY: a booster is tied to no thread.
unsafe impl Send for Booster {}

impl Booster {
    pub(crate) fn new(bins: Arc<Bins>, parameters: &str) -> Result<Self> {
        let (parameters, mut handle) = (c_string(parameters)?, null_mut());
        call!(LGBM_BoosterCreate(bins.0, parameters.as_ptr(), &mut handle))?;
        Ok(Self { handle, bins: Some(bins) })
    }

    /// The text must be one that [`to_text`](Self::to_text) gave: LightGBM trusts the sizes in it.
    pub(crate) fn from_text(text: &str) -> Result<Self> {
        let (text, mut handle) = (c_string(text)?, null_mut());
        call!(LGBM_BoosterLoadModelFromString(text.as_ptr(), &mut 0, &mut handle))?;
        Ok(Self { handle, bins: None })
    }

    /// The model of the first so many iterations, or of all for 0. `guess` is a length that may hold it.
    pub(crate) fn to_text(&self, iterations: usize, guess: usize) -> Result<String> {
        let (handle, iterations) = (self.handle, int(iterations)?);
        text_of(guess, |size, needed, out| {
            call!(LGBM_BoosterSaveModelToString(handle, 0, iterations, 0, size, needed, out))
        })
    }

    pub(crate) fn boost(&mut self) -> Result<()> {
        ensure!(self.bins.is_some(), Unsupported, "a model that was loaded cannot be trained further");
        call!(LGBM_BoosterUpdateOneIter(self.handle, &mut 0))
    }

    /// A round that finds no split adds no iteration, unless it is the first.
    pub(crate) fn iterations(&self) -> Result<usize> {
        let mut count = 0;
        call!(LGBM_BoosterGetCurrentIteration(self.handle, &mut count)).map(|()| count as usize)
    }

    /// The numbers of input and output columns.
    pub(crate) fn widths(&self) -> Result<(usize, usize)> {
        let (mut inputs, mut outputs) = (0, 0);
        call!(LGBM_BoosterGetNumFeature(self.handle, &mut inputs))?;
        call!(LGBM_BoosterGetNumClasses(self.handle, &mut outputs)).map(|()| (inputs as usize, outputs as usize))
    }

    /// The sum of the trees of `count` iterations from `first`, or of all from there for 0.
    pub(crate) fn raw_scores(&self, x: &Array2<f64>, first: usize, count: usize) -> Result<Array2<f64>> {
        let (x, mut scores) = (x.as_standard_layout(), Array2::zeros((x.nrows(), self.widths()?.1)));
        let (values, rows, columns) = (x.as_ptr().cast(), int(x.nrows())?, int(x.ncols())?);
        let (raw, first, count, out) =
            (C_API_PREDICT_RAW_SCORE as c_int, int(first)?, int(count)?, scores.as_mut_ptr());
        let (handle, no_options) = (self.handle, c"".as_ptr());
        call!(LGBM_BoosterPredictForMat(
            handle, values, F64, rows, columns, ROW_MAJOR, raw, first, count, no_options, &mut 0, out
        ))?;
        Ok(scores)
    }

    /// The total gain of each column's splits.
    pub(crate) fn gains(&self) -> Result<Vec<f64>> {
        let (mut gains, by_gain) = (vec![0.0; self.widths()?.0], C_API_FEATURE_IMPORTANCE_GAIN as c_int);
        call!(LGBM_BoosterFeatureImportance(self.handle, 0, by_gain, gains.as_mut_ptr())).map(|()| gains)
    }
}

impl Drop for Booster {
    fn drop(&mut self) {
        let _ = call!(LGBM_BoosterFree(self.handle));
    }
}
