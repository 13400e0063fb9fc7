//! Reads the editor's messages on a thread of its own, so that work in progress can learn that it has gone stale.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use hilsa_analysis::{BuildJob, FinishedBuild};
use lsp_server::{Message, RequestId};

pub enum Event {
    Message(Message),
    /// Something that is no message, with what is wrong.
    Garbage(String),
    Built(Box<FinishedBuild>),
    /// The editor has gone.
    Closed,
}

/// What the server is doing, which decides what ends that early.
#[derive(Default)]
pub enum Task {
    #[default]
    Uninterruptible,
    /// Any message does.
    Background,
    /// Its cancellation does, and perhaps an edit.
    Request { id: RequestId, ends_at_edit: bool },
}

#[derive(Default)]
struct Queue {
    task: Task,
    messages: usize,
    edits: usize,
    /// The requests that have come, and are neither answered nor cancelled.
    wanted: HashSet<RequestId>,
}

/// What waits in the inbox.
#[derive(Clone, Default)]
pub struct Pending(Arc<Mutex<Queue>>);

impl Pending {
    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn start(&self, task: Task) {
        self.queue().task = task;
    }

    /// Ends a request, and tells whether it was still wanted.
    pub fn finish(&self, id: &RequestId) -> bool {
        self.start(Task::Uninterruptible);
        self.queue().wanted.remove(id)
    }

    pub fn is_stale(&self) -> bool {
        let queue = self.queue();
        match &queue.task {
            Task::Uninterruptible => false,
            Task::Background => queue.messages > 0,
            Task::Request { id, ends_at_edit } => *ends_at_edit && queue.edits > 0 || !queue.wanted.contains(id),
        }
    }

    fn add(&self, message: &Message) {
        let mut queue = self.queue();
        queue.messages += 1;
        queue.edits += usize::from(is_edit(message));
        match message {
            Message::Request(request) => _ = queue.wanted.insert(request.id.clone()),
            Message::Notification(it) if it.method == "$/cancelRequest" => {
                _ = serde_json::from_value(it.params["id"].clone()).map(|id: RequestId| queue.wanted.remove(&id));
            }
            _ => {}
        }
    }

    fn remove(&self, message: &Message) {
        let mut queue = self.queue();
        queue.messages -= 1;
        queue.edits -= usize::from(is_edit(message));
    }
}

fn is_edit(message: &Message) -> bool {
    matches!(message, Message::Notification(it) if it.method == "textDocument/didChange")
}

pub struct Inbox {
    pub pending: Pending,
    sender: Sender<Event>,
    receiver: Receiver<Event>,
}

impl Inbox {
    pub fn open() -> Self {
        let ((sender, receiver), pending) = (mpsc::channel(), Pending::default());
        let inbox = Self { pending: pending.clone(), sender: sender.clone(), receiver };
        thread::spawn(move || {
            let mut input = io::stdin().lock();
            loop {
                let event = match Message::read(&mut input) {
                    Ok(Some(message)) => {
                        pending.add(&message);
                        Event::Message(message)
                    }
                    Err(error) if error.kind() == ErrorKind::InvalidData => Event::Garbage(error.to_string()),
                    Ok(None) | Err(_) => return sender.send(Event::Closed),
                };
                sender.send(event)?;
            }
        });
        inbox
    }

    /// The next event, or `None` once `patience` has run out.
    pub fn next(&self, patience: Duration) -> Option<Event> {
        let event = match self.receiver.recv_timeout(patience) {
            Err(RecvTimeoutError::Timeout) => return None,
            received => received.unwrap_or(Event::Closed),
        };
        if let Event::Message(message) = &event {
            self.pending.remove(message);
        }
        Some(event)
    }

    pub fn build_in_background(&self, job: BuildJob) {
        let sender = self.sender.clone();
        thread::spawn(move || _ = sender.send(Event::Built(Box::new(job.run()))));
    }
}
