//! Keeping the words that traced fragments report.

use std::cell::RefCell;
use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use shadewright_engines::Compiled;
use shadewright_frame::{Draw, Listener, Sink};
use shadewright_glsl::tree::{ExprKind, VariableId};
use shadewright_ir::Shader;
use shadewright_ir::watch::{InScope, Site, SiteKind, Watch, Watched};
use shadewright_scene::DrawOrigin;
use shadewright_source::Error;

use super::Line;
use crate::probe::watch;

/// The most words that one trace keeps: several million steps.
const MOST_WORDS: usize = 24 << 20;

/// What the reports of one shader mean.
pub(super) struct DebugInfo {
    pub compiled: Arc<Compiled>,
    shader: Arc<Shader>,
    pub sites: Vec<Site>,
    pub scopes: Vec<InScope>,
    /// By site. Finding a line is slow, and most are never asked for.
    lines: Vec<OnceLock<Option<Line>>>,
    /// The variables that the user's text declares or names.
    pub known: HashSet<VariableId>,
}

impl DebugInfo {
    fn new(compiled: &Arc<Compiled>) -> Result<Self, Error> {
        let Watched {
            shader,
            sites,
            scopes,
            ..
        } = watch(compiled, Watch::Steps)?;
        let (tree, sources) = (&compiled.fragment, &compiled.sources);
        let named = tree
            .expressions
            .iter()
            .filter_map(|(_, use_)| match use_.kind {
                ExprKind::Variable(id) => Some((id, use_.span)),
                _ => None,
            });
        let declared = tree.variables.iter().map(|(id, own)| (id, own.span));
        let known = (named.chain(declared))
            .filter(|&(_, span)| !sources.is_hidden(sources.outermost(span)))
            .map(|(id, _)| id);
        Ok(Self {
            compiled: compiled.clone(),
            shader: Arc::new(shader),
            lines: sites.iter().map(|_| OnceLock::new()).collect(),
            sites,
            scopes,
            known: known.collect(),
        })
    }

    pub fn line(&self, site: usize) -> Option<&Line> {
        let find = || Line::of(&self.compiled.sources, self.sites[site].span);
        self.lines[site].get_or_init(find).as_ref()
    }
}

/// What one fragment reported.
#[derive(Default)]
pub(super) struct Record {
    /// For each site that it passed, the site's index and then its words. A round has its number.
    pub words: Vec<u32>,
    /// Where in `words` each global's first value is.
    pub given: Vec<u32>,
    /// Where in `words` each step is.
    pub steps: Vec<u32>,
    /// Where in `words` the outputs are, unless it never got to them.
    pub end: Option<u32>,
    /// Whether it got to its end, or to a `discard`.
    pub has_ended: bool,
    /// Whether steps were left out for lack of room.
    pub is_cut: bool,
    /// How many words of the last site are still to come, and whether they are kept.
    pending: (u32, bool),
    /// By depth: the rounds so far of the loop there.
    rounds: Vec<u32>,
    /// The rounds of all its loops, kept or not.
    all_rounds: u64,
}

impl Record {
    fn begin(&mut self, index: u32, site: &Site, spent: &AtomicUsize) {
        let is_vital = matches!(
            site.kind,
            SiteKind::Begin | SiteKind::End(_) | SiteKind::Discard
        );
        self.is_cut =
            self.is_cut || spent.fetch_add(1 + site.words as usize, Ordering::Relaxed) > MOST_WORDS;
        self.all_rounds += u64::from(site.kind == SiteKind::Round);
        self.pending = (site.words, is_vital || !self.is_cut);
        if !self.pending.1 {
            return;
        }
        let at = self.words.len() as u32;
        self.words.push(index);
        match site.kind {
            SiteKind::Begin => {}
            SiteKind::Given(_) => self.given.push(at),
            SiteKind::End(_) => self.end = Some(at),
            _ => self.steps.push(at),
        }
        let depth = site.depth as usize;
        match site.kind {
            SiteKind::End(_) | SiteKind::Discard => self.has_ended = true,
            SiteKind::Loop => self.rounds.truncate(depth),
            SiteKind::Round => {
                self.rounds.resize(depth + 1, 0);
                self.rounds[depth] += 1;
                self.words.push(self.rounds[depth]);
            }
            _ => {}
        }
    }
}

/// A fragment's record, after the index of its draw and the key to its words.
pub(super) type Recorded = (usize, Arc<DebugInfo>, Record);

/// Ends the records with the fragment of that draw whose loops went past the limit. A back end
/// lets it out of its loop and runs on, but nothing that it did from then is real.
pub(super) fn stop_endless(records: &mut Vec<Recorded>, draw: usize, limit: u32) {
    let of_draw = (0..records.len()).rev().filter(|&at| records[at].0 == draw);
    let Some(at) = of_draw.max_by_key(|&at| records[at].2.all_rounds) else {
        return;
    };
    records.truncate(at + 1);
    let (_, info, record) = &mut records[at];
    let kind = |step: usize| &info.sites[record.words[record.steps[step] as usize] as usize].kind;
    let mut rounds = (0..record.steps.len()).filter(|&step| *kind(step) == SiteKind::Round);
    if let Some(first_unreal) = rounds.nth(limit as usize) {
        record.steps.truncate(first_unreal);
    }
    (record.end, record.has_ended) = (None, false);
}

/// Records the fragments of a pass.
#[derive(Default)]
pub(super) struct Recorder {
    made: Vec<Arc<DebugInfo>>,
    /// By draw.
    infos: Vec<Arc<DebugInfo>>,
    spent: AtomicUsize,
    records: Mutex<Vec<Recorded>>,
}

impl Recorder {
    /// Gives each draw the form of its shader that reports.
    pub fn watch(&mut self, draws: &mut [Draw], origins: &[Arc<DrawOrigin>]) -> Result<(), Error> {
        self.infos.clear();
        for (draw, origin) in draws.iter_mut().zip(origins) {
            let mut made = self.made.iter();
            let info = match made.find(|made| Arc::ptr_eq(&made.compiled, &origin.compiled)) {
                Some(info) => info.clone(),
                None => {
                    let info = Arc::new(DebugInfo::new(&origin.compiled)?);
                    self.made.push(info.clone());
                    info
                }
            };
            draw.shader = info.shader.clone();
            self.infos.push(info);
        }
        Ok(())
    }

    /// Each fragment since the last call.
    pub fn take(&mut self) -> Vec<Recorded> {
        let records = self.records.get_mut();
        std::mem::take(records.unwrap_or_else(PoisonError::into_inner))
    }
}

impl Sink for Recorder {
    fn listen(&self, draw: usize) -> Box<dyn Listener + '_> {
        Box::new(Batch {
            recorder: self,
            draw,
            lanes: RefCell::default(),
        })
    }
}

struct Batch<'a> {
    recorder: &'a Recorder,
    draw: usize,
    lanes: RefCell<Vec<Record>>,
}

impl Listener for Batch<'_> {
    fn hear(&self, lane: usize, word: u32) {
        let mut lanes = self.lanes.borrow_mut();
        if lanes.len() <= lane {
            lanes.resize_with(lane + 1, Record::default);
        }
        let record = &mut lanes[lane];
        match &mut record.pending {
            (0, _) => {
                let site = &self.recorder.infos[self.draw].sites[word as usize];
                record.begin(word, site, &self.recorder.spent);
            }
            (left, is_kept) => {
                *left -= 1;
                if *is_kept {
                    record.words.push(word);
                }
            }
        }
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        let Recorder { infos, records, .. } = self.recorder;
        let ran = self.lanes.take().into_iter();
        let ran = ran.filter(|record| !record.words.is_empty());
        let mut records = records.lock().unwrap_or_else(PoisonError::into_inner);
        records.extend(ran.map(|record| (self.draw, infos[self.draw].clone(), record)));
    }
}
