//! Why a draw did not touch a pixel.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use shadewright_frame::{self as frame, Cull, Listener, Sink};
use shadewright_ir::watch::only_reporting;
use shadewright_scene::{DrawOrigin, UnbatchedFrame};
use shadewright_source::Error;

use super::{Draw, Tracer};

/// A draw that ran no fragment on the pixel.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Miss {
    /// Which draw it is.
    pub draw: Draw,
    /// Why it ran none.
    pub reason: Reason,
}

/// Why a draw ran no fragment on a pixel. It displays as a clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// It lies elsewhere.
    Outside,
    /// The triangles there face the way that is left out.
    Culled,
    /// The pixel is in a sprite's transparent margin, which its texture page trimmed off.
    Cropped,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Outside => "the pixel is outside it",
            Self::Culled => "its triangles there are culled, for the way that they face",
            Self::Cropped => {
                "its quad was cropped: the texture page trims off transparent margins, and no \
                 shader runs on them"
            }
        })
    }
}

impl Tracer<'_> {
    /// Tries the draws of a pass that are not among `touched` with no culling, and no cropping.
    pub(super) fn find_misses(
        &mut self,
        pass: usize,
        touched: &[Arc<DrawOrigin>],
        uncropped: Option<&UnbatchedFrame>,
    ) -> Result<(), Error> {
        let origins = self.runner.origins[pass].clone();
        let mut known: BTreeSet<_> = touched.iter().map(|origin| origin.index).collect();
        let missed = origins.iter().filter(|origin| known.insert(origin.index));
        let missed: Vec<_> = missed.collect();
        if missed.is_empty() || self.has_stopped() {
            return Ok(());
        }
        let culled = self.covering(pass, self.runner.draws(pass), &origins)?;
        let cropped = match uncropped {
            Some(UnbatchedFrame { frame, origins }) => {
                self.covering(pass, frame.passes[pass].draws.clone(), &origins[pass])?
            }
            None => BTreeSet::new(),
        };
        self.trace.misses.extend(missed.iter().map(|origin| Miss {
            draw: Draw::of(origin),
            reason: match origin.index {
                index if culled.contains(&index) => Reason::Culled,
                index if cropped.contains(&index) => Reason::Cropped,
                _ => Reason::Outside,
            },
        }));
        Ok(())
    }

    /// The scene's draws that cover the pixel with either side of a triangle.
    fn covering(
        &mut self,
        pass: usize,
        mut draws: Vec<frame::Draw>,
        origins: &[Arc<DrawOrigin>],
    ) -> Result<BTreeSet<usize>, Error> {
        let mut last = None;
        for (draw, origin) in draws.iter_mut().zip(origins) {
            last.take_if(|(index, _)| *index != origin.index);
            let main = &origin.compiled.fragment[origin.compiled.fragment.main];
            let made = || {
                (
                    origin.index,
                    Arc::new(only_reporting(&draw.shader, main.span)),
                )
            };
            draw.shader = last.get_or_insert_with(made).1.clone();
            (draw.cull, draw.depth) = (Cull::None, None);
        }
        let reporting = ReportingDraws::default();
        let drawn = self
            .runner
            .try_out(&[self.spot], None, draws, Some(&reporting));
        drawn.map_err(|error| self.runner.explain(pass, error))?;
        let reporting = reporting
            .0
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        Ok(reporting.iter().map(|&draw| origins[draw].index).collect())
    }
}

/// The draws that reported anything.
#[derive(Default)]
struct ReportingDraws(Mutex<BTreeSet<usize>>);

struct DrawListener<'a>(&'a ReportingDraws, usize);

impl Sink for ReportingDraws {
    fn listen(&self, draw: usize) -> Box<dyn Listener + '_> {
        Box::new(DrawListener(self, draw))
    }
}

impl Listener for DrawListener<'_> {
    fn hear(&self, _: usize, _: u32) {
        let Self(ReportingDraws(draws), draw) = self;
        let mut draws = draws.lock().unwrap_or_else(PoisonError::into_inner);
        draws.insert(*draw);
    }
}
