;;; foresee-project.el --- Find the folder to index for a file  -*- lexical-binding: t; fill-column: 120 -*-

;;; Code:

(require 'seq)

(defconst foresee-project--build-markers '(".foresee" ".foreseeignore" "compile_commands.json" "compile_flags.txt"))

(defun foresee-project-root (folder)
  "The checkout that holds FOLDER, else the nearest marked folder, else FOLDER.
It is nil for the home folder, for what is above it, and for a remote one."
  (unless (file-remote-p folder)
    (let ((folders (foresee-project--folders-below-home (file-name-as-directory (file-truename folder)))))
      (or (seq-find #'foresee-project--checkout-p folders)
          (seq-find (lambda (each) (foresee-project--holds-any-p each foresee-project--build-markers)) folders)
          (and folders (file-directory-p (car folders)) (car folders))))))

(defun foresee-project--folders-below-home (folder)
  "FOLDER and its parents, up to the first that holds the home folder."
  (unless (string-prefix-p folder (file-truename "~/"))
    (cons folder (foresee-project--folders-below-home (file-name-directory (directory-file-name folder))))))

(defun foresee-project--checkout-p (folder)
  "Whether FOLDER is the top of a checkout that is no submodule."
  (let ((git (expand-file-name ".git" folder)))
    (if (file-regular-p git)
        ;; A submodule's .git is a file that points into its superproject's modules folder.
        (with-temp-buffer
          (insert-file-contents-literally git)
          (not (search-forward "/modules/" nil t)))
      (foresee-project--holds-any-p folder '(".git" ".hg" ".svn")))))

(defun foresee-project--holds-any-p (folder names)
  "Whether FOLDER has an entry with one of NAMES."
  (seq-some (lambda (name) (file-exists-p (expand-file-name name folder))) names))

(provide 'foresee-project)
;;; foresee-project.el ends here
