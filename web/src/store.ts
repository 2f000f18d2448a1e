// Keeps work in the browser's database. What could not be saved is still held here, and the user is told.

import { element } from "player/dom.js";
import { sentenceOf } from "./lane.ts";
import { notify, withdraw } from "./notice.ts";
import { freshId, type Work } from "./work.ts";

const TABLE = "work";

function outcome<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openDatabase(): Promise<IDBDatabase> {
  const request = indexedDB.open("shadewright", 1);
  request.onupgradeneeded = () => request.result.createObjectStore(TABLE, { keyPath: "id" });
  return outcome(request);
}

export class Store {
  private readonly database = openDatabase();
  private readonly unsaved = new Set<Work>();
  /** Those with changes that no write has taken yet. */
  private readonly due = new Set<Work>();
  private isWriting = false;

  /** `saved` hears of each write, which may have given the work another id. */
  constructor(
    private readonly saved: (work: Work) => void,
    private readonly download: (work: Work) => void,
  ) {
    // The first read or write tells the user.
    this.database.catch(() => {});
    addEventListener("beforeunload", (event) => this.unsaved.size > 0 && event.preventDefault());
  }

  private async table(mode: IDBTransactionMode): Promise<IDBObjectStore> {
    return (await this.database).transaction(TABLE, mode).objectStore(TABLE);
  }

  private async read<T>(ask: (table: IDBObjectStore) => IDBRequest<T>): Promise<T | undefined> {
    try {
      return await outcome(ask(await this.table("readonly")));
    } catch (error) {
      notify("reading", `Saved work cannot be read: the browser refuses (${sentenceOf(error)}).`);
    }
  }

  /** The latest first. */
  async all(): Promise<Work[]> {
    const stored = (await this.read<Work[]>((it) => it.getAll())) ?? [];
    const others = stored.filter(({ id }) => ![...this.unsaved].some((it) => it.id === id));
    return [...this.unsaved, ...others.sort((a, b) => b.savedAt - a.savedAt)];
  }

  async get(id: string): Promise<Work | undefined> {
    const held = [...this.unsaved].find((it) => it.id === id);
    return held ?? this.read<Work | undefined>((it) => it.get(id));
  }

  async remove(work: Work): Promise<void> {
    this.unsaved.delete(work);
    this.due.delete(work);
    await this.table("readwrite").then(
      (it) => outcome(it.delete(work.id)),
      () => {},
    );
    // There may be room now.
    for (const other of this.unsaved) this.save(other);
  }

  save(work: Work): void {
    this.unsaved.add(work);
    this.due.add(work);
    if (!this.isWriting) void this.writeAll();
  }

  private async writeAll(): Promise<void> {
    this.isWriting = true;
    for (const work of this.due) {
      this.due.delete(work);
      try {
        await this.write(work);
        if (!this.due.has(work)) this.unsaved.delete(work);
        if (this.unsaved.size === 0) withdraw("storage");
      } catch (error) {
        const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
        const cause = isFull
          ? "this browser's storage is full. Delete other work under Open, or"
          : `the browser refuses (${sentenceOf(error)}).`;
        const button = element("button", { onclick: () => this.download(work) }, "Download its files");
        notify("storage", `“${work.title}” is still here, but is not saved: ${cause} `, button);
      }
      this.saved(work);
    }
    this.isWriting = false;
  }

  private async write(work: Work): Promise<void> {
    const table = await this.table("readwrite");
    const stored = await outcome<Work | undefined>(table.get(work.id));
    if (stored && stored.savedAt !== work.savedAt) {
      Object.assign(work, { id: freshId(), title: `${work.title} (copy)` });
      notify("copy", "Another tab has changed this work, so this tab's is kept as a copy.");
    }
    const savedAt = Math.max(Date.now(), work.savedAt + 1);
    await new Promise((resolve, reject) => {
      table.transaction.oncomplete = resolve;
      table.transaction.onabort = () => reject(table.transaction.error);
      table.put({ ...work, savedAt });
      table.transaction.commit();
    });
    work.savedAt = savedAt;
  }
}
