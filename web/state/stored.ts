// Stores that outlive the page, where the browser allows that.
import { create, type StoreApi, type UseBoundStore } from "zustand";
import { type PersistStorage, persist } from "zustand/middleware";

/** By key, whether the latest read or write was refused. */
export const useRefusedKeys = create<Record<string, boolean>>(() => ({}));

/**
 * The state is stored as plain JSON under `key`. localStorage is shared by all tabs and lasts, so later releases must
 * still read it. sessionStorage is one tab's, and outlives only a reload.
 */
export function createStored<T extends object>(
  area: "localStorage" | "sessionStorage",
  key: string,
  usual: T,
): UseBoundStore<StoreApi<T>> {
  const trying = <Result>(task: (storage: Storage) => Result): Result | null => {
    try {
      const result = task(window[area]);
      useRefusedKeys.setState({ [key]: false });
      return result;
    } catch {
      useRefusedKeys.setState({ [key]: true });
      return null;
    }
  };
  const storage: PersistStorage<T> = {
    getItem: () => trying((storage) => ({ state: JSON.parse(storage.getItem(key) ?? "{}") })),
    setItem: (_, { state }) =>
      trying((storage) => {
        // In a tab's own storage, nothing is better than a state that is out of date.
        if (area === "sessionStorage") storage.removeItem(key);
        storage.setItem(key, JSON.stringify(state));
      }),
    removeItem: () => trying((storage) => storage.removeItem(key)),
  };
  const store = create(persist(() => usual, { name: key, storage }));
  addEventListener("storage", (event) => event.key === key && store.persist.rehydrate());
  return store;
}
