;;; foresee-original.el --- The buffer as it was some minutes ago  -*- lexical-binding: t; fill-column: 120 -*-

;;; Commentary:

;; The daemon learns the latest edits by comparing the buffer with a copy from some minutes and saves ago.

;;; Code:

(defvar foresee-original--seconds 300 "Of two copies, the newer becomes the original once it is this old.")

(defvar-local foresee-original--text "")
(defvar-local foresee-original--newer "")
(defvar-local foresee-original--time 0 "When the newer copy was taken.")

(defun foresee-original--copy ()
  "Take the newer copy."
  (setq foresee-original--newer (save-restriction (widen) (buffer-substring-no-properties (point-min) (point-max)))
        foresee-original--time (float-time)))

(defun foresee-original-reset ()
  "Forget the edits so far."
  (foresee-original--copy)
  (setq foresee-original--text foresee-original--newer))

(defun foresee-original-age ()
  "Forget the older edits if it is time.  Call it between edits, so that no copy holds half a line."
  (when (>= (- (float-time) foresee-original--time) foresee-original--seconds)
    (setq foresee-original--text foresee-original--newer)
    (foresee-original--copy)))

(defun foresee-original-stretch (start end)
  "What stood from START to END, if the text outside them has not changed."
  (let ((end (max 0 (- (length foresee-original--text) (- (1+ (buffer-size)) end)))))
    (substring foresee-original--text (min (1- start) end) end)))

(provide 'foresee-original)
;;; foresee-original.el ends here
