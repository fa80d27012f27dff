// Unsaved work and preferences, in the browser's storage.
//
// A piece of work is a macrocell file under the key `[page, number]`. A page holds a lock of its own name while it
// lives, and takes over the work of pages that have ended by changing its keys, so two never offer the same.

/** The numbers are the versions of these layouts. */
const DATABASE = "teralife-unsaved-1";
const RESUMPTION = "teralife-resumption-1";
const WORKS = "works";

/**
 * @typedef {{ bytes: Uint8Array, time: number }} Work
 * @typedef {{ page: string, id: number, fragment: string, outlook: string }} Resumption
 */

const page = `teralife-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
/** @type {Promise<IDBDatabase> | undefined} */
let database;
/** @type {string | undefined} */
let lastResumption;

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function outcomeOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Makes all of a change or none. Changes take effect in the order of the calls.
 * @template T
 * @param {(works: IDBObjectStore) => Promise<T>} change
 */
async function transact(change) {
  if (!database) {
    const opening = indexedDB.open(DATABASE);
    opening.onupgradeneeded = () => opening.result.createObjectStore(WORKS);
    database = outcomeOf(opening);
  }
  const transaction = (await database).transaction(WORKS, "readwrite");
  const stored = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  return (await Promise.all([change(transaction.objectStore(WORKS)), stored]))[0];
}

/**
 * @param {number} id
 * @param {Uint8Array | undefined} bytes Without any, the work is deleted.
 */
export function keepWork(id, bytes) {
  return transact(async (works) =>
    bytes ? works.put({ bytes, time: Date.now() }, [page, id]) : works.delete([page, id]),
  );
}

/** Frames in one tab share its storage, so each link has a key of its own. */
function resumptionKey() {
  return window.top === window ? RESUMPTION : `${RESUMPTION}${location.hash}`;
}

/**
 * Notes which work is in view, and how it is seen.
 * @param {number | undefined} id
 * @param {string} outlook
 */
export function noteResumption(id, outlook) {
  const resumption = id === undefined ? "null" : JSON.stringify({ page, id, fragment: location.hash, outlook });
  if (resumption !== lastResumption) {
    lastResumption = resumption;
    try {
      sessionStorage.setItem(resumptionKey(), resumption);
    } catch {
      // Then the work is only offered after a reload. If that cannot be stored either, `keepWork` says so.
    }
  }
}

/**
 * Takes over what ended pages have left, and numbers it from 0, oldest first. In a frame that is only its own work.
 * The piece that this tab showed under the same link has an `outlook`.
 * @returns {Promise<(Work & { outlook?: string })[]>}
 */
export async function adoptOrphans() {
  try {
    /** @type {Resumption | null} */
    const last = JSON.parse(sessionStorage.getItem(resumptionKey()) ?? "null");
    // Only pages that come by https have locks. Any other may take a living page's work, and so keeps it too.
    navigator.locks?.request(page, () => new Promise(() => {}));
    const living = new Set((await navigator.locks?.query())?.held?.map((lock) => lock.name));
    const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (navigation?.type === "reload") {
      // Its lock may be slow to go.
      living.delete(last?.page);
    }
    return await transact(async (works) => {
      const keys = /** @type {[string, number][]} */ (await outcomeOf(works.getAllKeys()));
      const orphans = [];
      for (const [owner, id] of keys) {
        if (!living.has(owner) && (window.top === window || owner === last?.page)) {
          const work = /** @type {Work} */ (await outcomeOf(works.get([owner, id])));
          const wasShown = owner === last?.page && id === last.id && location.hash === last.fragment;
          orphans.push({ ...work, outlook: wasShown ? last.outlook : undefined });
          works.delete([owner, id]);
        }
      }
      orphans.sort((a, b) => a.time - b.time);
      for (const [id, { bytes, time, outlook }] of orphans.entries()) {
        works.put({ bytes, time }, [page, id]);
        if (outlook !== undefined) {
          noteResumption(id, outlook);
        }
      }
      return orphans;
    });
  } catch (error) {
    console.info("The browser stores nothing for this page:", error);
    return [];
  }
}

/** @param {string} key */
export function readText(key) {
  return localStorage.getItem(key) ?? undefined;
}

/**
 * @param {string} key
 * @param {string} text
 */
export function writeText(key, text) {
  localStorage.setItem(key, text);
}
