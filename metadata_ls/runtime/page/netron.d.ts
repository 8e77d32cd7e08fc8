interface Window {
  /** Netron stores its `view.View` here once its page has loaded. */
  __view__?: any;
}
