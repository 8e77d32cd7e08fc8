// Implements Netron's stream interface over a file that is read piece by piece, in Node and in the browser.

/** @typedef {(target: Uint8Array, position: number) => void} Read Fills the target from the file. */

const PIECE = 1024 * 1024;

/** Reads a file, and caches the last piece for a stream and all the streams cut from it. */
class Source {
  #read;
  #size;
  #piece = new Uint8Array(0);
  #start = 0;

  /**
   * @param {Read} read
   * @param {number} size
   */
  constructor(read, size) {
    this.#read = read;
    this.#size = size;
  }

  /**
   * @param {number} position
   * @param {number} length
   */
  bytes(position, length) {
    if (length > PIECE) {
      return this.#load(position, length);
    }
    if (position < this.#start || position + length > this.#start + this.#piece.length) {
      this.#piece = this.#load(position, Math.min(PIECE, this.#size - position));
      this.#start = position;
    }
    // The bytes are copied, since a view that a loader keeps would hold the whole piece in memory.
    return this.#piece.slice(position - this.#start, position - this.#start + length);
  }

  /**
   * @param {number} position
   * @param {number} length
   */
  #load(position, length) {
    const bytes = new Uint8Array(length);
    for (let done = 0; done < length; done += 16 * PIECE) {
      this.#read(bytes.subarray(done, done + 16 * PIECE), position + done);
    }
    return bytes;
  }
}

class Stream {
  #source;
  #start;
  position = 0;

  /**
   * @param {Source} source
   * @param {number} start
   * @param {number} length
   */
  constructor(source, start, length) {
    this.#source = source;
    this.#start = start;
    this.length = length;
  }

  /** @param {number} position A negative position counts from the end. */
  seek(position) {
    this.position = 0;
    this.skip(position < 0 ? this.length + position : position);
  }

  /** @param {number} length */
  skip(length) {
    this.#require(length);
    this.position += length;
  }

  peek(length = this.length - this.position) {
    this.#require(length);
    return this.#source.bytes(this.#start + this.position, length);
  }

  read(length = this.length - this.position) {
    const bytes = this.peek(length);
    this.position += length;
    return bytes;
  }

  /** @param {number} length */
  stream(length) {
    const part = new Stream(this.#source, this.#start + this.position, length);
    this.skip(length);
    return part;
  }

  /** @param {number} length */
  #require(length) {
    const end = this.position + length;
    if (end < 0 || end > this.length) {
      throw new Error('Unexpected end of file.');
    }
  }
}

/**
 * @param {Read} read
 * @param {number} size
 */
export function lazyStream(read, size) {
  return new Stream(new Source(read, size), 0, size);
}
