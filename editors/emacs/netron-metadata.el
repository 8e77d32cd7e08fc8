;;; netron-metadata.el --- Edit Netron's *-metadata.json files  -*- lexical-binding: t -*-

;; Package-Requires: ((emacs "29.1"))

;;; Commentary:

;; A major mode of their own, so that Eglot starts metadata-ls for these files and for no other JSON.

;;; Code:

(require 'eglot)
(require 'js)

(defun netron-metadata--enter-empty-value (start)
  "Move into the empty string, list or object that the completion from START left, if any."
  (when (or (looking-back "\\(\"\"\\|\\[\\]\\|{}\\),?" start)
            (save-excursion (re-search-backward "\"name\": \\(\"\"\\)" start t)))
    (goto-char (1- (match-end 1)))))

(defun netron-metadata--stay-in-list (start)
  "Move back before the line break and bracket that ended the completion from START, if any."
  (let ((end (point)))
    (skip-chars-backward "], \t\n" start)
    (if (string-search "\n" (buffer-substring (point) end))
        (skip-chars-forward ",")
      (goto-char end))))

(defun netron-metadata--without-remarks (table)
  "Like completion TABLE, but never insert a part of a remark that all labels share.
Emacs would otherwise write \"mish (new \" for a new operator and a new class."
  (lambda (typed predicate action)
    (let ((result (funcall table typed predicate action)))
      (if (and (null action) (stringp result) (string-search " " result)
               (not (test-completion result table)))
          typed
        result))))

(defun netron-metadata-completion-at-point ()
  "Eglot's completion, which then moves to where typing goes on, and lists what fits there."
  (when-let* ((completion (eglot-completion-at-point))
              (finish (plist-get (nthcdr 3 completion) :exit-function))
              (start (line-beginning-position)))
    (setf (nth 2 completion) (netron-metadata--without-remarks (nth 2 completion)))
    (plist-put (nthcdr 3 completion) :exit-function
               (lambda (candidate status)
                 (funcall finish candidate status)
                 (when (memq status '(finished exact))
                   (if (netron-metadata--enter-empty-value start)
                       (run-at-time 0 nil #'completion-help-at-point)
                     (netron-metadata--stay-in-list start)))))
    completion))

(defun netron-metadata--use-completion ()
  "Put our completion before Eglot's own while Eglot manages the buffer."
  (if (eglot-managed-p)
      (add-hook 'completion-at-point-functions #'netron-metadata-completion-at-point -10 t)
    (remove-hook 'completion-at-point-functions #'netron-metadata-completion-at-point t)))

;;;###autoload
(define-derived-mode netron-metadata-mode js-json-mode "Netron"
  "Major mode for Netron's operator metadata."
  (setq-local js-indent-level 2
              indent-tabs-mode nil
              completion-ignore-case t)
  (add-hook 'eglot-managed-mode-hook #'netron-metadata--use-completion nil t)
  (eglot-ensure))

;;;###autoload
(add-to-list 'auto-mode-alist '("-metadata\\.json5?\\'" . netron-metadata-mode))
(add-to-list 'eglot-server-programs
             '((netron-metadata-mode :language-id "json") . ("metadata-ls" "--stdio")))

(provide 'netron-metadata)
;;; netron-metadata.el ends here
