/**
 * Waits for a promise, but no longer than ms. The work goes on either way.
 * @template T
 * @param {number} ms
 * @param {Promise<T>} promise
 * @returns {Promise<T | undefined>}
 */
export function within(ms, promise) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, Math.max(ms, 0), undefined);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
