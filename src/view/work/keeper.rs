//! One tab's dealings with the library. It writes only its own edits, and never over an edit that it has not seen.

use super::record::{EditCounts, Record};
use super::{Entry, Library, OpenError, SavedView, Store, StoreError, Work};

/// In a tab's own store: where it last stood in a piece.
const POSITION: &str = "rollout-playground.position.";

#[derive(Default)]
pub struct Keeper {
    /// Tells this tab's edits from those of every other.
    tab: String,
    /// The work as it was opened or last seen. Whatever differs from it is an edit.
    seen: Work,
    /// `None` for an unedited example, lesson or link, and for work that has been deleted.
    piece: Option<Piece>,
}

struct Piece {
    id: String,
    /// What the store held when this tab last read or wrote it.
    text: String,
    /// The edits that the tab's version is made of, including any that the store refused.
    edits: EditCounts,
}

/// What the page has to act on after keeping or following.
#[derive(Debug)]
pub enum Outcome {
    /// Nothing: there was no change, or it went into the open piece.
    Settled,
    /// The work is now this new piece.
    Started(Entry),
    /// Another tab edited the piece too, and keeps it. This tab's version is now this new piece.
    Forked(Entry),
    /// Another tab's version, to show in place of this one's.
    Followed(Box<Work>),
    /// The open piece is gone. The next edit starts a new one.
    Deleted,
}

impl Keeper {
    pub fn new(tab: String) -> Self {
        Self {
            tab,
            ..Self::default()
        }
    }

    /// The id of the piece that is open.
    pub fn open_id(&self) -> Option<&str> {
        self.piece.as_ref().map(|piece| piece.id.as_str())
    }

    /// Opens something that is not stored until it is edited: an example, a lesson or a link.
    pub fn visit(&mut self, work: &Work) {
        self.seen = work.clone();
        self.piece = None;
    }

    /// Opens a stored piece where this tab last left it, or else where it was last edited.
    pub fn open(
        &mut self,
        library: Library,
        tab_store: &dyn Store,
        id: &str,
    ) -> Result<Work, OpenError> {
        let text = library.text(id).ok_or(OpenError::Missing)?;
        let Record { mut work, edits } = Record::read(&text)?;

        let position = tab_store
            .get(&format!("{POSITION}{id}"))
            .and_then(|json| serde_json::from_str(&json).ok());
        if let Some(position) = position {
            work.view = SavedView {
                variants: work.view.variants,
                search: work.view.search,
                ..position
            };
        }

        self.seen = work.clone();
        self.piece = Some(Piece {
            id: id.to_owned(),
            text,
            edits,
        });
        Ok(work)
    }

    /// Notes where the tab stands before it reloads or opens something else. Other tabs never see `tab_store`.
    pub fn leave(&self, tab_store: &dyn Store, view: &SavedView) {
        if let Some(id) = self.open_id() {
            _ = tab_store.set(
                &format!("{POSITION}{id}"),
                &serde_json::to_string(view).unwrap_or_default(),
            );
        }
    }

    /// Stores the work as a new piece, edited or not. `now` is in milliseconds since 1970, here and below.
    pub fn adopt(
        &mut self,
        library: Library,
        work: &Work,
        now: u64,
    ) -> Result<Outcome, StoreError> {
        self.visit(work);

        let workload = work
            .view
            .focus
            .as_ref()
            .filter(|_| work.scenario.title.is_empty());
        let name = workload.map_or(&work.scenario.title, |workload| &workload.name);
        self.start(library, name, now).map(Outcome::Started)
    }

    /// Stores the work if it has been edited since the last call.
    pub fn keep(&mut self, library: Library, work: Work, now: u64) -> Result<Outcome, StoreError> {
        let is_edited = !work.has_same_content(&self.seen);
        let before = std::mem::replace(&mut self.seen, work);
        if !is_edited {
            return Ok(Outcome::Settled);
        }

        let stored = self.open_id().and_then(|id| library.text(id));
        let (Some(piece), Some(stored)) = (&mut self.piece, stored) else {
            return self.adopt(library, &self.seen.clone(), now);
        };

        // A change by another tab is no conflict if it left the content as this tab had it, or as it has it now.
        if stored != piece.text {
            let agrees = |theirs: &Record| {
                theirs.work.has_same_content(&before) || theirs.work.has_same_content(&self.seen)
            };
            match Record::read(&stored).ok().filter(agrees) {
                Some(theirs) => piece.count_in(theirs.edits),
                None => return self.fork(library, now),
            }
        }

        *piece.edits.entry(self.tab.clone()).or_default() += 1;
        let text = Record::text(&self.seen, &piece.edits, now);
        library.write(&piece.id, &text)?;
        piece.text = text;
        self.note_latest(library);
        Ok(Outcome::Settled)
    }

    /// Catches up with whatever has happened to the open piece in the store.
    pub fn follow(&mut self, library: Library, now: u64) -> Result<Outcome, StoreError> {
        let Some(piece) = &mut self.piece else {
            return Ok(Outcome::Settled);
        };
        let Some(stored) = library.text(&piece.id) else {
            self.piece = None;
            return Ok(Outcome::Deleted);
        };
        if stored == piece.text {
            return Ok(Outcome::Settled);
        }
        let Ok(theirs) = Record::read(&stored) else {
            return self.fork(library, now);
        };

        if theirs.work.has_same_content(&self.seen) {
            piece.text = stored;
            piece.count_in(theirs.edits);
            return Ok(Outcome::Settled);
        }

        // Local storage has no lock, so two tabs can write at once. The later write then lacks the other's edit.
        if theirs.edits.get(&self.tab) < piece.edits.get(&self.tab) {
            return self.fork(library, now);
        }

        piece.text = stored;
        piece.edits = theirs.edits;
        self.seen = theirs.work.clone();
        Ok(Outcome::Followed(Box::new(theirs.work)))
    }

    fn fork(&mut self, library: Library, now: u64) -> Result<Outcome, StoreError> {
        let name = self
            .piece
            .take()
            .and_then(|piece| library.name(&piece.id))
            .unwrap_or_default();
        self.start(library, &format!("{name} (copy)"), now)
            .map(Outcome::Forked)
    }

    fn start(&mut self, library: Library, name: &str, now: u64) -> Result<Entry, StoreError> {
        let edits = EditCounts::from([(self.tab.clone(), 1)]);
        let text = Record::text(&self.seen, &edits, now);
        let entry = library.add(name, &text, now)?;

        self.piece = Some(Piece {
            id: entry.id.clone(),
            text,
            edits,
        });
        self.note_latest(library);
        Ok(entry)
    }

    /// The bare address is for a person's own work, so it never opens a lesson.
    fn note_latest(&self, library: Library) {
        if let Some(id) = self
            .open_id()
            .filter(|_| self.seen.scenario.lesson.is_null())
        {
            library.set_latest(id);
        }
    }
}

impl Piece {
    /// Adds the edits of a version that agrees with this one.
    fn count_in(&mut self, edits: EditCounts) {
        for (tab, count) in edits {
            let own = self.edits.entry(tab).or_default();
            *own = count.max(*own);
        }
    }
}
